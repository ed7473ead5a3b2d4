"""Compiles every kernel of the bot into one extension that needs no numba to run.

`python -m bot.kernels.ahead FOLDER` builds it for the Python that runs the command.
"""

import hashlib
import importlib
import pkgutil
import shutil
import sys
import sysconfig
from pathlib import Path
from typing import Any
from unittest import mock

from numba.core.compiler import Flags
from numba.pycc import CC, compiler

import bot
from bot.files import cache_folder, write_atomically
from bot.kernels import KERNELS, Kernel, jit
from bot.kernels.decorators import EXTENSION

# The ladder's processors are unknown. NumPy 2.4, which it may run, needs this level itself.
PROCESSOR = "x86-64-v2"


def build(kernels: list[Kernel[..., Any]], folder: Path) -> Path:
    """Put the extension in `folder`. An earlier build of the same kernels is reused."""
    extension = folder / (EXTENSION + sysconfig.get_config_var("EXT_SUFFIX"))
    parts = [Path(__file__).read_text(), *(jit.fingerprint(entry.function) for entry in kernels)]
    key = hashlib.sha256("".join(parts).encode()).hexdigest()[:20]
    cached = cache_folder() / "extensions" / f"{key}-{extension.name}"
    if cached.exists():
        shutil.copyfile(cached, extension)
    else:
        _compile(kernels, extension)
        write_atomically(cached, extension.read_bytes())
    return extension


def _compile(kernels: list[Kernel[..., Any]], extension: Path) -> None:
    module = CC(EXTENSION)
    module.output_dir, module.output_file = str(extension.parent), extension.name
    module.use_nrt, module.target_cpu = False, PROCESSOR
    for entry in kernels:
        module.export(entry.export_name, jit.signature(entry.function))(entry.function)
    with mock.patch.object(compiler, "Flags", _flags_of_the_jit):
        module.compile()


def _flags_of_the_jit() -> Flags:
    """pycc takes no options. Without these, a kernel would raise on 1/0 and hold the GIL."""
    flags: Any = Flags()
    flags.error_model, flags.release_gil = "numpy", True
    return flags


if __name__ == "__main__":
    for found in pkgutil.walk_packages(bot.__path__, "bot."):
        importlib.import_module(found.name)
    build(KERNELS, Path(sys.argv[1]))
