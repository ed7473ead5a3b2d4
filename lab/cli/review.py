"""`holdfast review`"""

import webbrowser
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import MofNCompleteColumn, Progress

from bot.rules.clock import clock
from lab.cli import output
from lab.review.batch import Batch, review_all
from lab.review.findings import KINDS
from lab.review.index import INDEX_PAGE, Index
from lab.review.report import Report

app = output.new_app()
_BAD_INPUT = 2
_MOST_VERDICTS = 3  # more games than this get a line each


@app.command()
def review(
    files: Annotated[list[Path], typer.Argument(help="Replays, recordings, or folders of them.")],
    out: Annotated[Path, typer.Option(help="The folder for the pages.")] = Path("reviews"),
    player: Annotated[str | None, typer.Option(help="Whose side the index takes.")] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="All cores by default.")] = None,
    show: Annotated[bool, typer.Option("--open", help="Open the page in a browser.")] = False,
    as_json: output.Json = False,
) -> None:
    """Show why games were won or lost: a verdict here, and a page for each."""
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    hidden = not output.err.is_terminal
    with Progress(*columns, console=output.err, transient=True, disable=hidden) as bar:
        task = bar.add_task("Reviewing", total=None)
        batch = review_all(
            files,
            out,
            player,
            workers,
            lambda done, total: bar.update(task, completed=done, total=total),
        )
    if as_json:
        output.print_json(_document(batch, out))
    else:
        _print_batch(batch, out)
    for refusal in batch.refusals:
        output.complain(_printable(f"{refusal.file}: {refusal.reason}"))
    if show and batch.reports:
        page = out / INDEX_PAGE if batch.index else batch.reports[0].page
        webbrowser.open(page.resolve().as_uri())
    # A bad file that was merely found in a folder is reported, but is not the user's mistake.
    if not batch.reports or any(refusal.file in files for refusal in batch.refusals):
        raise typer.Exit(_BAD_INPUT)


def _document(batch: Batch, out: Path) -> dict[str, object]:
    return {
        "reviews": [report.document for report in batch.reports],
        "skipped": [vars(refusal) for refusal in batch.refusals],
        "index": out / INDEX_PAGE if batch.index else None,
    }


def _print_batch(batch: Batch, out: Path) -> None:
    for report in batch.reports:
        if len(batch.reports) > _MOST_VERDICTS:
            _say(f"{report.page.name}: {report.outcome}")
        else:
            _print_verdict(report)
    if batch.index:
        _print_index(batch.index)
        _say(f"Index: {out / INDEX_PAGE}")


def _print_verdict(report: Report) -> None:
    _say(report.outcome, "bold")
    _say(report.setting, "dim")
    for caveat in report.caveats:
        _say(caveat, "yellow")
    for standing in report.standings:
        if standing.headlines:
            _say("")
            _say(standing.heading, "bold")
        for finding in standing.headlines:
            _say(f"{clock(finding.start):>7}  {finding.text}")
    _say("")
    _say(f"Report: {report.page}")


def _print_index(index: Index) -> None:
    _say("")
    for total in index.totals:
        won = f"won {total.results['victory']} of {total.results.total()}"
        _say(f"{total.name}: {won} (engine: {total.engine})", "bold")
    for each in index.recurrences:
        _say(f"  {KINDS[each.kind]}: in {each.defeats} of {index.count('defeat')} defeats")


def _say(line: str, style: str = "") -> None:
    output.say(_printable(line), style)


def _printable(text: str) -> str:
    """Names come from files, and must not reach the terminal as escape sequences."""
    return "".join(each if each.isprintable() else "\N{REPLACEMENT CHARACTER}" for each in text)
