"""Timelines, either side of a story, and the digest. Each has a report at its address with `/report` added."""

from datetime import date

from flask import Blueprint, Response, request

from storygraph.errors import NotFound, require
from storygraph.model.timeline import Digest, Timeline
from storygraph.store.snapshot import Snapshot
from storygraph.web import reports
from storygraph.web.listing import PAGE_SIZE, Scope
from storygraph.web.pages.asking import download, number, page, reading, scope
from storygraph.workspace.telling import digests, timelines

pages = Blueprint("timelines", __name__)


@pages.get("/timeline")
@reading
def timeline(snapshot: Snapshot) -> str:
    query = scope().query | {"length": number("length")}
    return page("timeline", timeline=_timeline(snapshot), scope=scope(), path=request.path, query=query)


@pages.get("/timeline/report")
@reading
def timeline_report(snapshot: Snapshot) -> Response:
    return download(reports.on(snapshot, _timeline(snapshot)))


@pages.get("/<any(before, after):side>")
@reading
def one_side(snapshot: Snapshot, side: str) -> str:
    query = {"id": request.args.get("id"), "length": number("length")}
    return page("timeline", timeline=_one_side(snapshot, side), path=request.path, query=query)


@pages.get("/<any(before, after):side>/report")
@reading
def one_side_report(snapshot: Snapshot, side: str) -> Response:
    return download(reports.on(snapshot, _one_side(snapshot, side)))


@pages.get("/digest")
@reading
def digest(snapshot: Snapshot) -> str:
    found = _digest(snapshot)
    days = Scope("", date.fromisoformat(found.since), date.fromisoformat(found.until))
    return page("digest", digest=found, days=days)


@pages.get("/digest/report")
@reading
def digest_report(snapshot: Snapshot) -> Response:
    return download(reports.on(snapshot, _digest(snapshot)))


def _timeline(snapshot: Snapshot) -> Timeline:
    """Words that match nothing give an empty one, so that the page keeps its search box."""
    asked = scope()
    try:
        if not asked.is_backwards:
            return timelines.timeline(snapshot, asked.words, length=number("length"), **asked.days)
    except NotFound:
        return Timeline(asked.words, [], 0, note="No story is about these words.")
    return Timeline(asked.words or "The whole archive", [], 0)


def _one_side(snapshot: Snapshot, side: str) -> Timeline:
    question = timelines.before if side == "before" else timelines.after
    return question(snapshot, request.args.get("id", ""), length=number("length"))


def _digest(snapshot: Snapshot) -> Digest:
    asked = scope()
    require({"The From day is later than the To day": not asked.is_backwards})
    return digests.digest(snapshot, limit=PAGE_SIZE, **asked.days)
