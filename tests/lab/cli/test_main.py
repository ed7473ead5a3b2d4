import sys
from types import SimpleNamespace

import pytest

from bot.errors import InputError
from lab.cli import main, output
from ladder.errors import RunError


@pytest.fixture
def register(monkeypatch):
    def add(function):
        app = output.new_app()
        app.command()(function)
        monkeypatch.setitem(main.COMMANDS, "trial", "A command made by a test.")
        monkeypatch.setitem(sys.modules, "lab.cli.trial", SimpleNamespace(app=app))

    return add


@pytest.mark.parametrize(("error", "status"), [(InputError, 2), (RunError, 1)])
def test_an_expected_error_is_one_line_of_plain_text(holdfast, register, error, status):
    @register
    def fail():
        raise error("no [bold]such[/] thing")

    outcome = holdfast("trial")
    assert (outcome.status, outcome.out) == (status, "")
    assert outcome.err == "error: no [bold]such[/] thing\n"


def test_a_file_that_cannot_be_opened_is_named(holdfast, register, tmp_path):
    register(lambda: (tmp_path / "absent.txt").read_text())
    outcome = holdfast("trial")
    assert outcome.status == 2
    assert "absent.txt: No such file" in outcome.err


def test_json_has_standard_output_to_itself(holdfast, register):
    @register
    def chatter(as_json: output.Json = False):
        print("noise")
        output.say("a summary")
        output.print_json({"answer": 1})

    outcome = holdfast("trial", "--json")
    assert outcome.json == {"answer": 1}
    assert outcome.err == "noise\na summary\n"


def test_a_mistyped_command_gets_a_hint(holdfast):
    outcome = holdfast("bnech")
    assert outcome.status == 2
    assert "bench" in outcome.err


@pytest.mark.parametrize("command", main.COMMANDS)
def test_every_command_is_listed_and_has_help(holdfast, command):
    assert command in holdfast("--help").out
    outcome = holdfast(command, "--help")
    assert outcome.status == 0
    assert f"holdfast {command}" in outcome.out
