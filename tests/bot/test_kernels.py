import importlib
import sys

import numpy as np
import pytest

from bot.kernels import chance, record

ENTRY = """
from bot.kernels import Ints, chance, kernel
from sample_part import scaled

@kernel
def roll(rng: Ints) -> int:
    return scaled(chance.below(rng, 1000))
"""
PART = """
from bot.kernels import helper
FACTOR = {}

@helper
def scaled(number):
    return number * FACTOR
"""


@pytest.fixture
def roll_with_factor(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "sample_entry.py").write_text(ENTRY)

    def load(factor):
        (tmp_path / "sample_part.py").write_text(PART.format(factor))
        importlib.invalidate_caches()
        for name in ("sample_entry", "sample_part"):
            sys.modules.pop(name, None)
        return importlib.import_module("sample_entry").roll

    return load


def test_compiled_and_plain_kernels_agree_even_after_a_helper_is_edited(roll_with_factor):
    for factor in (2, 3):
        roll = roll_with_factor(factor)
        compiled, plain = chance.generator(5), chance.generator(5)
        assert [roll(compiled) for _ in range(20)] == [roll.function(plain) for _ in range(20)]
    with pytest.raises(TypeError):
        roll(np.zeros(1))


def test_a_field_that_plain_python_would_misread_is_refused():
    with pytest.raises(ValueError, match="size"):
        record(size=np.int64)


def test_kernels_run_where_no_cache_can_be_written(roll_with_factor, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "sample_entry.py"))
    assert roll_with_factor(2)(chance.generator(5)) % 2 == 0
