"""Python environments like the ladder's, made once and kept in the cache folder."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from bot.errors import InputError
from bot.files import cache_folder
from ladder.errors import RunError

PYTHON = "3.12"
_EITHER_IMAGE = ("loguru==0.7.3", "portpicker", "mpyq")
# What the bot uses of the two AI Arena images that may be live. Neither has numba.
IMAGES = {
    "v0.8.0": (
        *("numpy==2.0.2", "scipy==1.17.0", "aiohttp==3.13.3", *_EITHER_IMAGE),
        *("protobuf==3.20.3", "s2clientprotocol==5.0.15.*"),
    ),
    "v0.9.0": (
        *("numpy==2.4.4", "scipy==1.17.1", "aiohttp==3.13.5", *_EITHER_IMAGE),
        *("protobuf==7.34.1", "pys2clientprotocol==1.0.2"),
    ),
}
_IDENTIFY = "import sys; print(sys.implementation.name, '%d.%d' % sys.version_info[:2])"


def find_python(given: Path | None = None) -> Path:
    """A CPython of the ladder's version."""
    for candidate in [given] if given else _candidates():
        if _is_the_ladders(candidate):
            return candidate
    if given:
        raise InputError(f"{given} is not CPython {PYTHON}, which the ladder runs")
    raise InputError(
        f"the ladder runs CPython {PYTHON} and none was found: install one "
        f"(`uv python install {PYTHON}`), name one with --python, or run the Ladder zip workflow"
    )


def prepare(python: Path, packages: Sequence[str]) -> Path:
    """The interpreter of a virtual environment that has these packages and no others."""
    key = hashlib.sha256(repr([python.resolve(), *packages]).encode()).hexdigest()[:12]
    folder = cache_folder() / "environments" / key
    interpreter, ready = folder / "bin" / "python", folder / "ready"
    if not (ready.exists() and interpreter.exists()):
        call([python, "-m", "venv", "--clear", folder], "making a virtual environment")
        call([interpreter, "-m", "pip", "install", "--quiet", *packages], "installing packages")
        ready.touch()
    return interpreter


def isolated() -> dict[str, str]:
    """This process's variables, without those that would leak our Python set-up or a secret."""
    private = ("PYTHON", "HOLDFAST_", "AIARENA_")
    return {name: value for name, value in os.environ.items() if not name.startswith(private)}


def call(command: Sequence[str | Path], doing: str, folder: Path | None = None) -> None:
    done = subprocess.run(command, cwd=folder, env=isolated(), capture_output=True, text=True)
    if done.returncode:
        raise RunError(f"{doing} failed:\n{(done.stderr or done.stdout).strip()[-2000:]}")


def _candidates() -> Iterator[Path]:
    yield Path(sys.executable)
    if on_path := shutil.which(f"python{PYTHON}"):
        yield Path(on_path)
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    yield from sorted(pyenv.glob(f"versions/{PYTHON}*/bin/python"))
    yield from sorted(Path.home().glob(f".local/share/uv/python/cpython-{PYTHON}*/bin/python"))


def _is_the_ladders(python: Path) -> bool:
    try:
        answer = subprocess.run([python, "-I", "-c", _IDENTIFY], capture_output=True, text=True)
    except OSError:
        return False
    return answer.stdout.split() == ["cpython", PYTHON]
