"""Builds the zip that AI Arena runs."""

import importlib.util
import platform
import re
import shutil
import tempfile
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from bot import config
from bot.errors import InputError
from bot.files import write_atomically
from bot.strategy import playbook
from ladder import environments
from ladder.errors import RunError
from ladder.join import CONFIG

ZIP_NAME = "holdfast.zip"
# The ladder's image is Debian 12.
NEWEST_GLIBC = (2, 36)
_SHIPPED = {
    "bot": ("**/*.py", "**/*.csv", "**/*.toml", "**/*.npz"),
    "ladder": ("__init__.py", "arguments.py", "client.py", "errors.py", "join.py", "logs.py"),
    # Ours shadows the image's, whose version varies. The protocol bindings must be the image's.
    "sc2": ("**/*.py",),
}
_ENTRY = "import sys\n\nfrom ladder.join import main\n\nmain(sys.argv[1:])\n"


def pack(out: Path, python: Path | None = None, config_file: Path | None = None) -> Path:
    """Write the zip into the folder `out`, and return its path."""
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch) / "bot"
        copy_sources(stage, config_file)
        compile_for_ladder(stage, python)
        archive = Path(scratch) / ZIP_NAME
        zip_folder(stage, archive)
        write_atomically(out / ZIP_NAME, archive.read_bytes())
    return out / ZIP_NAME


def copy_sources(stage: Path, config_file: Path | None = None) -> None:
    """Only the listed kinds of file, so that nothing private that lies nearby is shipped."""
    for package, patterns in _SHIPPED.items():
        root = package_folder(package)
        for source in (file for pattern in patterns for file in root.glob(pattern)):
            _copy(source, stage / package / source.relative_to(root))
    for file in metadata.files("burnysc2") or []:
        if file.name.startswith("LICENSE"):
            _copy(Path(file.locate()), stage / "sc2" / file.name)
    (stage / "run.py").write_text(_ENTRY)
    for strategy in playbook.available().values():
        if not strategy.is_absolute():  # the user's own, in ./strategies
            playbook.load(strategy.stem)
            _copy(strategy, stage / strategy)
    if config_file:
        if config.load(config_file).strategy.name.lower().endswith(".toml"):
            raise InputError(
                f"{config_file}: to ship a strategy, put it in ./strategies and name it"
            )
        _copy(config_file, stage / CONFIG)


def compile_for_ladder(stage: Path, python: Path | None) -> None:
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise InputError("the ladder's kernels build on Linux x86-64: run the Ladder zip workflow")
    interpreter = environments.find_python(python)
    if not shutil.which("gcc"):
        raise InputError("building kernels needs gcc: install it, or run the Ladder zip workflow")
    # Built against the older NumPy, an extension loads under both.
    tools = (f"numba=={metadata.version('numba')}", "setuptools", *environments.IMAGES["v0.8.0"])
    builder = environments.prepare(interpreter, tools)
    environments.call([builder, "-B", "-m", "bot.kernels.ahead", "."], "compiling kernels", stage)
    # Every game starts from a fresh copy. Checked by hash, since unzipping changes file times.
    precompile = ["-m", "compileall", "-q", "--invalidation-mode", "checked-hash", "."]
    environments.call([builder, *precompile], "compiling the sources", stage)
    for extension in stage.glob("*.so"):
        check_glibc(extension.read_bytes())


def check_glibc(extension: bytes) -> None:
    found = re.findall(rb"GLIBC_(\d+)\.(\d+)", extension)
    needed = max(((int(major), int(minor)) for major, minor in found), default=NEWEST_GLIBC)
    if needed > NEWEST_GLIBC:
        raise RunError(
            f"kernels built here need glibc {needed[0]}.{needed[1]}, which is newer than the "
            "ladder's: pack on Debian 12, or run the Ladder zip workflow"
        )


def zip_folder(folder: Path, archive: Path) -> None:
    """Sorted and undated, so that the same files give the same bytes."""
    with ZipFile(archive, "w") as output:
        for file in sorted(path for path in folder.rglob("*") if path.is_file()):
            entry = ZipInfo(file.relative_to(folder).as_posix())
            entry.external_attr = 0o644 << 16
            output.writestr(entry, file.read_bytes(), ZIP_DEFLATED)


def package_folder(package: str) -> Path:
    spec = importlib.util.find_spec(package)
    assert spec and spec.submodule_search_locations
    return Path(next(iter(spec.submodule_search_locations)))


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
