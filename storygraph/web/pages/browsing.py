"""Storylines, events, stories, names and concepts. An id or a name may be any text, so it goes in the query."""

from flask import Blueprint, Response, request

from storygraph.store.snapshot import Snapshot
from storygraph.web import reports
from storygraph.web.content import events, names, overviews, stories, storylines
from storygraph.web.listing import PAGE_SIZE, Page
from storygraph.web.pages.asking import download, graph, number, page, page_number, reading, scope, text

pages = Blueprint("browsing", __name__)


@pages.get("/")
@reading
def home(snapshot: Snapshot) -> str:
    if any(map(text, ("min_size", "sort", "page"))):  # only the list of events has these
        return _event_list(snapshot)
    return page("home", scope=scope(), **overviews.home(snapshot, scope()))


@pages.get("/report")
@reading
def briefing(snapshot: Snapshot) -> Response:
    return download(reports.briefing(snapshot, scope(), number("min_size") or 1))


@pages.get("/report/<name>")
@reading
def report(snapshot: Snapshot, name: str) -> Response:
    return download(reports.on(snapshot, name, number("length")))


@pages.get("/storylines")
@reading
def storyline_list(snapshot: Snapshot) -> str:
    return page("storylines", scope=scope(), lanes=storylines.storylines(snapshot, scope(), page_number()))


@pages.get("/storylines/<name>")
@reading
def storyline(snapshot: Snapshot, name: str) -> str:
    length = number("length")
    return page("storyline", length=length, **storylines.storyline(snapshot, name, length))


@pages.get("/events")
@reading
def event_list(snapshot: Snapshot) -> str:
    return _event_list(snapshot)


@pages.get("/events/<name>")
@reading
def event(snapshot: Snapshot, name: str) -> str:
    return page("event", **events.event(snapshot, name, page_number()))


@pages.get("/stories")
@reading
def story_list(snapshot: Snapshot) -> str:
    return page("stories", scope=scope(), **stories.stories(snapshot, scope(), page_number()))


@pages.get("/story")
@reading
def story(snapshot: Snapshot) -> str:
    return page("story", **stories.story(snapshot, request.args.get("id", "")))


@pages.get("/names")
@reading
def name_list(snapshot: Snapshot) -> str:
    return page("names", scope=scope(), **names.names(snapshot, scope(), page_number()))


@pages.get("/name")
@reading
def name(snapshot: Snapshot) -> str:
    return page("name", **names.name(snapshot, text("text"), bool(text("mentions")), page_number()))


@pages.get("/concepts/<name>")
def concept(name: str) -> str:
    found = graph().concept(name, limit=page_number() * PAGE_SIZE)
    return page("concept", concept=found, paging=Page(found.support, page_number()))


def _event_list(snapshot: Snapshot) -> str:
    min_size, sort = number("min_size"), text("sort")
    found = events.events(snapshot, scope(), min_size or 1, sort, page_number())
    return page("events", scope=scope(), min_size=min_size, sort=sort, **found)
