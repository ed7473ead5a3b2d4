"""Other people's bots as rivals: a class in a file, or a ladder bot's folder or zip."""

import shutil
import tempfile
from pathlib import Path
from urllib.parse import urlsplit
from zipfile import BadZipFile, ZipFile

from bot.errors import InputError
from lab.matches import processes
from lab.matches.guest import CANNOT_LOAD
from lab.matches.host import Rival, Seat
from ladder.arguments import Invitation
from ladder.errors import RunError

UNPACKED_LIMIT_BYTES = 2 * 1024**3
_LEFT_BEHIND = shutil.ignore_patterns(".git", ".venv", "venv", "games", "__pycache__")


def from_class(file: Path, name: str, race: str, seed: int, log: Path) -> Rival:
    async def play(seat: Seat) -> None:
        arguments = [f"{file}:{name}", race, seat.url, str(seat.start_port), str(seat.realtime)]
        await _run_guest(f"{file.name}:{name}", [str(seed), *arguments], log)

    return Rival(name, play)


def from_ladder_bot(source: Path, seed: int, log: Path) -> Rival:
    async def play(seat: Seat) -> None:
        url = urlsplit(seat.url)
        assert url.hostname and url.port
        invitation = Invitation(url.hostname, url.port, seat.start_port, "holdfast", seat.realtime)
        with tempfile.TemporaryDirectory() as scratch:
            folder = unpack(source, Path(scratch) / "bot")
            (folder / "data").mkdir(exist_ok=True)
            arguments = [str(seed), "run.py", *invitation.arguments()]
            await _run_guest(source.name, arguments, log, folder)

    return Rival(source.name, play)


def unpack(source: Path, target: Path) -> Path:
    """A fresh copy, so that no game learns from another. Returns the folder of its run.py."""
    root = entry_folder(source)
    if source.is_dir():
        shutil.copytree(source, target, symlinks=True, ignore=_LEFT_BEHIND)
    else:
        try:
            shutil.unpack_archive(source, target, "zip")
        except BadZipFile as error:
            raise InputError(f"{source} is damaged: {error}") from error
    return target / root


def entry_folder(source: Path) -> Path:
    """Where run.py is within a ladder bot: at the top, or in the one folder that was zipped."""
    if source.is_dir():
        names = [Path("run.py")] if (source / "run.py").is_file() else []
    else:
        try:
            with ZipFile(source) as archive:
                entries = archive.infolist()
        except BadZipFile as error:
            raise InputError(f"{source} is not a zip file") from error
        if sum(entry.file_size for entry in entries) > UNPACKED_LIMIT_BYTES:
            raise InputError(f"{source} unpacks to more than {UNPACKED_LIMIT_BYTES >> 30} GiB")
        names = [Path(entry.filename) for entry in entries if ".." not in entry.filename]
    for depth in (1, 2):
        found = [name for name in names if name.name == "run.py" and len(name.parts) == depth]
        if len(found) == 1 and not found[0].is_absolute():
            return found[0].parent
    raise InputError(f"{source} is not a Python ladder bot: it has no run.py at its top")


async def _run_guest(
    name: str, arguments: list[str], log: Path, folder: Path | None = None
) -> None:
    command = processes.module_command("lab.matches.guest", *arguments)
    with processes.child(command, log, folder) as process:
        status = await processes.exit_status(process)
    if status == CANNOT_LOAD:
        raise InputError(f"cannot load {name}: {processes.last_line(log)}")
    if status:
        raise RunError(f"{name} exited with status {status}: {processes.last_line(log)}")
