"""The network's weights as a file: NumPy arrays, with no pickle."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from bot.errors import InputError
from bot.files import write_atomically
from bot.kernels import Record
from bot.macro.planning.items import ACTIONS
from bot.macro.planning.records import NETWORK
from bot.macro.planning.rules import RuleSet

VERSION = 1
LAYERS: tuple[str, ...] = NETWORK.names or ()
_LARGEST = 50_000_000  # bytes, unpacked
_ACTION_NAMES = [action.name for action in ACTIONS]


def shipped(rule_set: RuleSet) -> Path:
    return Path(__file__).with_name("networks") / f"{rule_set.name}.npz"


def save(path: Path, rule_set: RuleSet, arrays: Mapping[str, np.ndarray]) -> None:
    """`arrays` holds the layers, and whatever else should be kept with them."""
    label = {"version": VERSION, "rules": rule_set.name, "actions": _ACTION_NAMES}
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, **label, **arrays)  # type: ignore[arg-type]
    write_atomically(path, file.getvalue())


def read(path: Path, rule_set: RuleSet) -> dict[str, np.ndarray]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _LARGEST:
                raise InputError(f"{path} unpacks to more than {_LARGEST:,} bytes")
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        _check(arrays, path, rule_set)
    except (zipfile.BadZipFile, zlib.error, ValueError, TypeError, KeyError, EOFError):
        raise InputError(f"{path} is not a network that `holdfast train` wrote") from None
    return arrays


def load(path: Path, rule_set: RuleSet) -> Record:
    return network(read(path, rule_set))


def network(arrays: Mapping[str, np.ndarray]) -> Record:
    packed = np.zeros(1, NETWORK)[0]
    for layer in LAYERS:
        packed[layer] = arrays[layer]
    return packed


def _check(arrays: Mapping[str, np.ndarray], path: Path, rule_set: RuleSet) -> None:
    if arrays["version"].tolist() != VERSION:
        raise InputError(f"{path} is of version {arrays['version']}; this reads version {VERSION}")
    if str(arrays["rules"]) != rule_set.name:
        raise InputError(f"{path} was trained for {arrays['rules']} rules, not {rule_set.name}")
    if arrays["actions"].tolist() != _ACTION_NAMES:
        raise InputError(f"{path} was trained for another list of items; train it again")
    for layer in LAYERS:
        if arrays[layer].shape != NETWORK[layer].shape or not np.isfinite(arrays[layer]).all():
            raise InputError(f"{path}: {layer} is not {NETWORK[layer].shape} finite numbers")
