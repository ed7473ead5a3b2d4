"""`holdfast doctor`"""

from dataclasses import asdict

from rich.text import Text

from lab.cli import output
from lab.matches import health
from ladder.errors import RunError

app = output.new_app()
_COLOURS = {health.OK: "green", health.NOTE: "yellow", health.PROBLEM: "red"}


@app.command()
def doctor(as_json: output.Json = False) -> None:
    """Say what is installed, and how to mend what is missing."""
    findings = health.examine()
    for finding in findings:
        status = (f"{finding.status:8}", _COLOURS[finding.status])
        line = Text.assemble(status, (f"{finding.topic}: ", "bold"), finding.found)
        output.out.print(line, soft_wrap=True)
        if finding.advice:
            output.say(f"{'':8}{finding.advice}", "dim")
    if as_json:
        output.print_json({"findings": [asdict(finding) for finding in findings]})
    if problems := [finding.topic for finding in findings if finding.status == health.PROBLEM]:
        raise RunError(f"to mend: {', '.join(problems)}")
