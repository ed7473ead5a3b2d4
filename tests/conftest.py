import json
from dataclasses import dataclass

import pytest
from hypothesis import settings

from lab import bench
from lab.cli.main import run

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    try:
        return bench.real_data()
    except bench.Skipped as reason:
        pytest.skip(str(reason))


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def holdfast(capfd, tmp_path, monkeypatch):
    """Runs a command line in this process, with tmp_path as the working directory."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        capfd.readouterr()
        status = run([str(argument) for argument in arguments])
        return Outcome(status, *capfd.readouterr())

    return command
