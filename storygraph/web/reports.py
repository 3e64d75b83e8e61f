"""One self-contained HTML file to send, made from the explorer's templates."""

import os
import re
from base64 import b64encode
from datetime import date
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple

from storygraph.errors import NotFound, require
from storygraph.model.chain import Chain
from storygraph.model.storyline import Storyline
from storygraph.model.timeline import Digest, Timeline
from storygraph.model.views import Event
from storygraph.store.snapshot import Snapshot
from storygraph.text.languages import unaccented
from storygraph.web.content import events, overviews, storylines
from storygraph.web.listing import Scope, Values
from storygraph.web.rendering import render, style
from storygraph.workspace.arguments import adapting
from storygraph.workspace.chaining import keeping
from storygraph.workspace.facade import Workspace
from storygraph.workspace.finding.naming import event_number
from storygraph.workspace.sharing.files import replacing
from storygraph.workspace.telling.storylines import storyline_number

Subject = str | Storyline | Event | Chain | Timeline | Digest
Output = str | os.PathLike[str] | None
MOST_STORIES = 500  # in an event's report
LONGEST_NAME = 80  # characters of a file's name that say what it holds


class Report(NamedTuple):
    html: str
    file_name: str


@adapting
def report(
    graph: Workspace,
    subject: Subject | None = None,
    output: Output = None,
    *,
    words: str = "",
    since: date | None = None,
    until: date | None = None,
) -> Path:
    """Write a report and return its path. The subject is a timeline or a digest, or a storyline, event or chain
    or its id. Without one, the report is a briefing, which `words`, `since` and `until` narrow.

    Without `output`, the file goes in the current folder, under a name that replaces nothing.
    """
    return save(graph, *_made(graph, subject, Scope(words, since, until)), output)


@adapting
def report_html(
    graph: Workspace,
    subject: Subject | None = None,
    *,
    words: str = "",
    since: date | None = None,
    until: date | None = None,
) -> str:
    """What `report` writes."""
    return _made(graph, subject, Scope(words, since, until)).html


def briefing_html(graph: Workspace, chain: Chain | None = None, note: str = "") -> str:
    """The briefing of the whole store, perhaps with a chain after it and a note at its top."""
    with graph.reading() as snapshot:
        return briefing(snapshot, Scope(), chain=chain, note=note).html


def briefing(snapshot: Snapshot, scope: Scope, min_size: int = 1, chain: Chain | None = None, note: str = "") -> Report:
    require({"The first day is later than the last": not scope.is_backwards})
    values = overviews.briefing(snapshot, scope, min_size)
    start, end = (moment and moment.date() for moment in values["extent"])
    days = [scope.since or start, scope.until or end]
    values |= {"days": days, "chain": chain, "note": note, "totals": snapshot.header.totals}
    return _report("briefing", values, "briefing", *days, scope.words, f"min {min_size}" * (min_size > 1))


def on(snapshot: Snapshot, subject: Subject, length: int | None = None) -> Report:
    """`length` is that of a storyline's timeline."""
    match subject:
        case Storyline() | Event():
            return on(snapshot, subject.id)
        case Chain():
            return _report("chain", {"chain": subject}, subject.id)
        case Timeline():
            days = [entry.date for entry in subject.entries[:1] + subject.entries[-1:]]
            return _report("timeline", {"timeline": subject}, "timeline", *days, subject.title)
        case Digest():
            return _report("digest", {"digest": subject}, "digest", subject.since, subject.until)
        case _ if storyline_number(subject):
            return _report("storyline", storylines.storyline(snapshot, subject, length), subject)
        case _ if event_number(subject):
            return _report("event", events.event(snapshot, subject, size=MOST_STORIES), subject)
        case _ if re.fullmatch(r"[Kk][0-9a-fA-F]+", subject):
            return on(snapshot, keeping.chain(snapshot, subject))
    raise NotFound(
        f"{subject!r} is not the id of an event, a storyline or a chain. "
        "For a report on any words, use `storygraph report --timeline WORDS`."
    )


def save(graph: Workspace, html: str, default: str, output: Output) -> Path:
    path = Path(output).expanduser() if output else _unused(Path(default), html.encode())
    with graph.reading() as snapshot, replacing(path, snapshot.header) as stream:
        stream.write(html.encode())
    return path


def _made(graph: Workspace, subject: Subject | None, scope: Scope) -> Report:
    require({"Words and days narrow a briefing or a timeline, and no other report": not (subject and scope)})
    with graph.reading() as snapshot:
        return briefing(snapshot, scope) if subject is None else on(snapshot, subject)


def _report(template: str, values: Values, *name: object) -> Report:
    """The parts of `name` make the file's name, in ASCII, so that it survives any mail or file system."""
    sheets = style()
    style_hash = b64encode(sha256(sheets.encode()).digest()).decode()
    html = render(template, standalone=True, style=sheets, style_hash=style_hash, **values)
    (said,) = unaccented([" ".join(dict.fromkeys(str(part) for part in name if part))])
    return Report(html, f"storygraph-{'-'.join(re.findall('[A-Za-z0-9]+', said[:LONGEST_NAME]))}.html")


def _unused(default: Path, wanted: bytes) -> Path:
    """`default`, or else a numbered name, that is free or holds exactly this report already."""
    paths = (default.with_stem(f"{default.stem}-{number}") if number > 1 else default for number in count(1))
    return next(path for path in paths if not os.path.lexists(path) or (path.is_file() and path.read_bytes() == wanted))
