import os
import subprocess
import time

import psutil
import pytest

from lab.matches import processes, warming


@pytest.fixture(scope="session")
def kernels():
    warming.warm("sandbox", print)


@pytest.fixture(autouse=True)
def no_real_game(monkeypatch, tmp_path):
    monkeypatch.setenv("SC2PATH", str(tmp_path / "no game here"))


@pytest.fixture
def launch(kernels, tmp_path):
    """Starts `holdfast` in a process of its own."""
    started = []

    def start(*arguments, **variables):
        command = processes.module_command("lab.cli.main", *arguments)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(psutil.Popen(command, cwd=tmp_path, env=os.environ | variables, **pipes))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            process.kill()
        process.communicate()


@pytest.fixture
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 90
        while not (value := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return value

    return wait


@pytest.fixture
def all_gone(eventually):
    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return lambda family: eventually(lambda: all(map(is_gone, family)))


@pytest.fixture
def guest(tmp_path):
    """Writes a bot whose on_step is the given line, and returns it as --opponent takes it."""

    def write(step, name="guest.py"):
        (tmp_path / name).write_text(
            "import os, pathlib, time\nfrom sc2.bot_ai import BotAI\n"
            f"class Guest(BotAI):\n    async def on_step(self, iteration):\n        {step}\n"
        )
        return f"{tmp_path / name}:Guest"

    return write
