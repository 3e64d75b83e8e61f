"""`evaluate`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast, get_args

from typer import Option

from storygraph.errors import UsageError
from storygraph.model.settings import Scheme
from storygraph.workspace import evaluating

from .common import Db, Json, asking, console, counted, print_json, progress_bar, say, table

if TYPE_CHECKING:
    from storygraph.events.evaluation import Evaluation


def evaluate(
    labels: Annotated[
        str, Option(metavar="COLUMN", help="The ingested column that names each story's true event.")
    ] = "event",
    scheme: Annotated[
        list[str] | None,
        Option(metavar="NAME", help=f"Also score this scheme: {', '.join(get_args(Scheme))}. May be repeated."),
    ] = None,
    compare: Annotated[bool, Option("--compare", help="Also score every other scheme.")] = False,
    plot: Annotated[Path | None, Option(metavar="FILE.svg", help="Draw the DET curves in this file.")] = None,
    as_json: Json = False,
    db: Db = None,
) -> None:
    """Score the events and first stories against your own labels. The store is not changed.

    Examples:

    storygraph evaluate --labels incident

    storygraph evaluate --compare --plot det.svg
    """
    if plot and plot.suffix.lower() != ".svg":
        raise UsageError("--plot writes SVG. Give a file name that ends in .svg.")
    if plot and not plot.parent.is_dir():
        raise UsageError(f"There is no folder {plot.parent} for the plot. Make it, or choose another.")
    with asking(db) as snapshot, progress_bar() as progress:
        schemes = cast(list[Scheme], [*(scheme or ()), *(get_args(Scheme) if compare else ())])
        evaluations = evaluating.evaluate(snapshot, labels, schemes, progress)
    if as_json:
        for evaluation in evaluations:
            print_json(asdict(evaluation))
    else:
        _print_tables(evaluations)
    if plot:
        from storygraph.events.det_plot import det_plot

        plot.write_text(det_plot(evaluations), encoding="utf-8")
        say(f"Drew the DET {'curves' if len(evaluations) > 1 else 'curve'} in {plot}.")


def _print_tables(evaluations: list["Evaluation"]) -> None:
    rates, sizes = ("Threshold", "Misses", "False alarms", "Cost"), ("Events found", "Precision", "Recall", "F1")
    firsts, events = table("Scheme", "", *rates, right=rates), table("Scheme", *sizes, right=sizes)
    for found in evaluations:
        for scheme, which, errors in (found.scheme, "in use", found.in_use), ("", "best", found.best):
            figures = f"{errors.threshold:.4f}", f"{errors.miss:.1%}", f"{errors.false_alarm:.1%}", f"{errors.cost:.3f}"
            firsts.add_row(scheme, which, *figures)
        events.add_row(found.scheme, f"{found.found_events:,}", *(f"{x:.3f}" for x in asdict(found.b_cubed).values()))
    own, out = evaluations[0], console()
    out.print(
        f"{counted(own.stories, 'labelled story', 'labelled stories')} in {counted(own.labelled_events, 'event')}"
    )
    out.print("\nFirst stories. A cost of 0 is perfect, and calling every story old costs 1.", style="bold")
    out.print(firsts)
    out.print("\nEvents, by B-cubed. 1 is perfect.", style="bold")
    out.print(events)
