"""`export`: stories, events or the graph, as a file for other programs."""

import os
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import fields
from datetime import date
from pathlib import Path
from typing import BinaryIO, Literal

import numpy as np

from storygraph.errors import UsageError
from storygraph.model.arrays import pieces
from storygraph.model.sets import intersection
from storygraph.model.views import Event, StoryView
from storygraph.store import described
from storygraph.store.chains import saved_chain
from storygraph.store.layout.events import EVENT
from storygraph.store.layout.versions import HISTORY
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.finding.looking import event_numbers, story_numbers
from storygraph.workspace.finding.matching import matches
from storygraph.workspace.finding.views import PAGE, views
from storygraph.workspace.loading.history import VERSIONS, History
from storygraph.workspace.sharing.export_formats import Record, write_csv, write_jsonl
from storygraph.workspace.sharing.files import replacing
from storygraph.workspace.sharing.graphing import view
from storygraph.workspace.sharing.graphml import write_graphml

Contents = Literal["stories", "events", "graph"]
Format = Literal["csv", "jsonl", "graphml"]
Output = str | os.PathLike[str] | BinaryIO
FORMATS = {"stories": ("csv", "jsonl"), "events": ("csv", "jsonl"), "graph": ("graphml",)}
ENDINGS: dict[str, Format] = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".graphml": "graphml"}


def export(
    snapshot: Snapshot,
    output: Output,
    what: Contents | None = None,
    *,
    format: Format | None = None,
    event: str | None = None,
    chain: str | None = None,
    words: str = "",
    since: date | None = None,
    until: date | None = None,
    labels: Iterable[str] | None = None,
) -> int:
    """Write to a file or a binary stream, and return how many stories, events or nodes were written.

    The format follows from the file's ending. GraphML holds the graph, and the others hold stories unless `what`
    is "events". The filters choose stories, and each narrows the others; events and the graph are those of the
    chosen stories. `labels`, such as ["Story", "Event"], keeps only those kinds of node in the graph.
    """
    what, format = settled(what, format, output)
    if labels is not None and what != "graph":
        raise UsageError("--labels chooses kinds of node, so it goes only with the graph.")
    taken = _chosen(snapshot, event, chain, words, since, until)
    opened = replacing(output, snapshot.header) if isinstance(output, str | os.PathLike) else nullcontext(output)
    with opened as stream:
        if what == "graph":
            is_whole = not (event or chain or words or since or until)
            graph = view(snapshot, None if is_whole else taken, labels)
            write_graphml(stream, graph)
            return len(graph)
        if what == "events":
            numbers = event_numbers(snapshot, sort="oldest")
            chosen = numbers[np.isin(numbers, snapshot[EVENT][taken])]
            records = _event_records(snapshot, chosen)
        else:
            chosen, records = taken, (story.as_json() for story in views(snapshot, taken))
        if format == "jsonl":
            write_jsonl(stream, records if what == "events" else _with_versions(snapshot, taken, records))
        else:
            table = _event_table(records) if what == "events" else _story_table(records, _meta_names(snapshot, taken))
            write_csv(stream, *table, for_excel=stream is not output)
        return len(chosen)


def _chosen(
    snapshot: Snapshot, event: str | None, chain: str | None, words: str, since: date | None, until: date | None
) -> np.ndarray:
    taken = story_numbers(snapshot, event, since=since, until=until)
    if chain:
        taken = intersection(taken, snapshot.numbers_of(step["id"] for step in saved_chain(snapshot, chain)["stories"]))
    if words.strip():
        taken = intersection(taken, matches(snapshot, words, whole=True).numbers)
    return snapshot.in_order(taken)


def _with_versions(snapshot: Snapshot, numbers: np.ndarray, records: Iterable[Record]) -> Iterator[Record]:
    """A story's other wordings go along in its `meta`, so that an archive that is moved this way loses no text."""
    histories = (history for some in pieces(numbers, PAGE) for history in snapshot[HISTORY].get(some))
    for number, record, history in zip(numbers.tolist(), records, histories):
        others = history and History.of(snapshot.stories([number])[0], history).as_exported()
        yield {**record, "meta": record["meta"] | {VERSIONS: others}} if others else record


def _event_records(snapshot: Snapshot, numbers: np.ndarray) -> Iterator[Record]:
    for some in pieces(numbers, described.EVENTS_AT_ONCE):
        yield from map(vars, described.events(snapshot, some))


def settled(what: Contents | None, format: Format | None, output: Output) -> tuple[Contents, Format]:
    """What to write and how, from whichever of the three were given."""
    if not format and isinstance(output, str | os.PathLike):
        if (ending := Path(output).suffix.lower()) not in ENDINGS:
            raise UsageError(f"End the name {os.fspath(output)!r} in .csv, .jsonl or .graphml, or give --format.")
        format = ENDINGS[ending]
    format = format or ("graphml" if what == "graph" else "jsonl")
    what = what or ("graph" if format == "graphml" else "stories")
    if format not in FORMATS.get(what, ()):
        raise UsageError(
            f"Cannot export {what} as {format}. Stories and events go as csv or jsonl, the graph as graphml."
        )
    return what, format


def _event_table(records: Iterable[Record]) -> tuple[list[str], Iterable[Record]]:
    def readable(event: Record) -> Record:
        outlets = "; ".join(f"{outlet} ({count})" for outlet, count in event["outlets"].items())
        return {**event, "words": ", ".join(event["words"]), "outlets": outlets}

    return [field.name for field in fields(Event)], map(readable, records)


def _meta_names(snapshot: Snapshot, numbers: np.ndarray) -> list[str]:
    """In the order in which they first come."""
    stories = (story for some in pieces(numbers, PAGE) for story in snapshot.stories(some))
    return list(dict.fromkeys(name for story in stories for name in story.meta))


def _story_table(records: Iterable[Record], names: list[str]) -> tuple[list[str], Iterable[Record]]:
    """Each of the stories' other columns is a column again. One named like ours gets "meta." in front."""
    columns = [name for name in StoryView().as_json() if name != "meta"]
    for name in names:
        column = name
        while column in columns or (column != name and column in names):
            column = f"meta.{column}"
        columns.append(column)
    own = dict(zip(names, columns[len(columns) - len(names) :]))
    return columns, ({**story, **{own[name]: value for name, value in story["meta"].items()}} for story in records)
