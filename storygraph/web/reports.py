"""One self-contained HTML file to send, made from the explorer's templates."""

import os
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from itertools import count
from pathlib import Path

from markupsafe import Markup

from storygraph.errors import NotFound
from storygraph.model.chain import Chain
from storygraph.web import content
from storygraph.web.rendering import render
from storygraph.workspace.facade import Workspace
from storygraph.workspace.files import replacing
from storygraph.workspace.naming import event_number

MOST_STORIES = 500  # in an event's report


def report(graph: Workspace, subject: str | Chain | None = None, output: str | os.PathLike[str] | None = None) -> Path:
    """Write a report on an event ("E12") or a chain, or a briefing of the main events, and return its path.

    Without `output`, the file goes in the current folder, under a name that replaces nothing.
    """
    with graph.reading():
        return save(graph, report_html(graph, subject), file_name(subject), output)


def briefing_html(graph: Workspace, chain: Chain | None = None, note: str = "") -> str:
    """The briefing of the whole store, perhaps with a chain after it and a note at its top."""
    with graph.reading() as snapshot:
        return briefing(graph, content.events(snapshot), chain, note=note)


def report_html(graph: Workspace, subject: str | Chain | None = None) -> str:
    """What `report` writes."""
    with graph.reading() as snapshot:
        if subject is None:
            return briefing(graph, content.events(snapshot))
        if isinstance(subject, Chain):
            return _standalone("chain", content.chain(snapshot, subject))
        if event_number(subject):
            return _standalone("event", content.event(snapshot, subject, size=MOST_STORIES))
        if subject.upper().startswith("K"):
            return report_html(graph, graph.chain(subject))
    raise NotFound(
        f"{subject!r} is not the id of an event or a chain. List them with `storygraph events` or `storygraph chains`."
    )


def briefing(
    graph: Workspace, events: content.Values, chain: Chain | None = None, scope: str = "", note: str = ""
) -> str:
    """The events of `content.events`, perhaps with a chain. `scope` says how they were chosen."""
    with graph.reading() as snapshot:
        told = content.chain(snapshot, chain) if chain else {"chain": None}
        return _standalone("briefing", events | told | {"scope": scope, "note": note, "totals": snapshot.header.totals})


def file_name(subject: str | Chain | None) -> str:
    return f"storygraph-{subject.id if isinstance(subject, Chain) else subject or 'briefing'}.html"


def save(graph: Workspace, html: str, default: str, output: str | os.PathLike[str] | None) -> Path:
    path = Path(output).expanduser() if output else _unused(Path(default), html.encode())
    with graph.reading() as snapshot, replacing(path, snapshot.header) as stream:
        stream.write(html.encode())
    return path


def _unused(default: Path, wanted: bytes) -> Path:
    """`default`, or else a numbered name, that is free or holds exactly this report already."""
    paths = (default.with_stem(f"{default.stem}-{number}") if number > 1 else default for number in count(1))
    return next(path for path in paths if not os.path.lexists(path) or (path.is_file() and path.read_bytes() == wanted))


def _standalone(template: str, values: content.Values) -> str:
    style = (files("storygraph.web") / "static" / "style.css").read_text(encoding="utf-8")
    style_hash = b64encode(sha256(style.encode()).digest()).decode()
    return render(template, standalone=True, style=Markup(style), style_hash=style_hash, **values)
