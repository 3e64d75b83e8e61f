"""The explorer's addresses. An address holds the whole state of its view, and only saving a chain writes."""

from dataclasses import replace
from datetime import date
from typing import Any

from flask import Flask, Response, redirect, request
from flask.typing import ResponseReturnValue

from storygraph.errors import StoreError, UsageError
from storygraph.model.chain import Chain, NoChain
from storygraph.store.snapshot import Snapshot
from storygraph.web import content, reports
from storygraph.web.controls import Controls
from storygraph.web.rendering import href, render, when
from storygraph.workspace.facade import Workspace
from storygraph.workspace.naming import locate

ENDS = ("from", "to")


class Pages:
    def __init__(self, graph: Workspace) -> None:
        self.graph = graph

    def register(self, app: Flask) -> None:
        # A story's id may be any text, so it goes in the query and not in the path.
        views: dict[str, Any] = {
            "/": self.events,
            "/report": self.briefing,
            "/events/<name>": self.event,
            "/stories": self.stories,
            "/story": self.story,
            "/concepts/<name>": self.concept,
            "/connect": self.connect,
            "/chain": self.chain,
            "/chain/report": self.chain_report,
            "/chains/<name>": self.saved_chain,
            "/report/<name>": self.report,
        }
        for rule, view in views.items():
            app.get(rule)(view)
        app.post("/chain")(self.save_chain)

    def events(self) -> str:
        query = _filters()
        with self.graph.reading() as snapshot:
            return self._page("events", query=query, **self._events(snapshot, query, _number("page")))

    def briefing(self) -> Response:
        query = _filters() | {"sort": ""}
        scope = {
            f"matching “{query['q']}”": query["q"],
            f"with at least {query['min_size']} stories": query["min_size"],
            f"that began on or after {when(query['since'])}": query["since"],
            f"that began by {when(query['until'])}": query["until"],
        }
        with self.graph.reading() as snapshot:
            said = ", ".join(phrase for phrase, applies in scope.items() if applies)
            return _download(reports.briefing(self.graph, self._events(snapshot, query), scope=said), None)

    def event(self, name: str) -> str:
        with self.graph.reading() as snapshot:
            return self._page("event", **content.event(snapshot, name, _number("page") or 1))

    def stories(self) -> str:
        query = _filters()
        with self.graph.reading() as snapshot:
            found = content.stories(snapshot, query["q"], query["since"], query["until"], _number("page") or 1)
            return self._page("stories", query=query, **found)

    def story(self) -> str:
        with self.graph.reading() as snapshot:
            return self._page("story", **content.story(snapshot, request.args.get("id", "")))

    def concept(self, name: str) -> str:
        with self.graph.reading():
            page = _number("page") or 1
            found = self.graph.concept(name, limit=page * content.PAGE_SIZE)
            return self._page("concept", concept=found, paging=content.Page(found.support, page))

    def connect(self) -> ResponseReturnValue:
        chosen = {end: request.args.get(end, "") for end in ENDS}
        words = {end: _text(f"{end}_words") for end in ENDS}
        with self.graph.reading() as snapshot:
            offered = {
                end: content.candidates(snapshot, words[end], chosen[end], is_start=end == "from") for end in ENDS
            }
            # A choice that new words no longer find is stale, and the best match takes its place.
            stale = [end for end in ENDS if chosen[end] not in (story.id for story in offered[end])]
            if "go" in request.args and not stale:
                return redirect(href("/chain", chosen))
            chosen |= {end: offered[end][0].id if words[end] and offered[end] else "" for end in stale}
            saved = self.graph.chains()[::-1]
            paging = content.Page(len(saved), _number("page") or 1)
            return self._page("connect", chosen=chosen, words=words, offered=offered, saved=saved, paging=paging)

    def chain(self) -> ResponseReturnValue:
        controls = _controls()
        if not (controls.start and controls.goal):
            return redirect(href("/connect", controls.query()))
        with self.graph.reading() as snapshot:
            try:
                return self._chain_page(controls.connect(self.graph), controls)
            except (NoChain, UsageError) as refusal:
                ends = snapshot.stories([locate(snapshot, name) for name in (controls.start, controls.goal)])
                sides = (refusal.forward, refusal.backward) if isinstance(refusal, NoChain) else ((), ())
                reason = refusal.reason if isinstance(refusal, NoChain) else str(refusal)
                return self._page("no_chain", reason=reason, sides=sides, ends=ends, **self._steered(controls))

    def save_chain(self) -> ResponseReturnValue:
        found = replace(_controls(), alternatives=0).connect(self.graph, save=True)
        if found.id not in (saved.id for saved in self.graph.chains()):
            raise StoreError("The chain was not saved: the store is read-only, or being written to. Try again later.")
        return redirect(f"/chains/{found.id}", 303)

    def saved_chain(self, name: str) -> str:
        with self.graph.reading():
            found = self.graph.chain(name)
            return self._chain_page(found, Controls.holding(found), saved=True)

    def chain_report(self) -> Response:
        with self.graph.reading():
            found = _controls().connect(self.graph)
            return _download(reports.report_html(self.graph, found), found)

    def report(self, name: str) -> Response:
        return _download(reports.report_html(self.graph, name), name)

    def _events(self, snapshot: Snapshot, query: dict[str, Any], page: int | None = None) -> content.Values:
        min_size = query["min_size"] or 1
        sort: Any = query["sort"] or "size"  # the workspace checks it
        return content.events(snapshot, query["q"], query["since"], query["until"], min_size, sort, page or 1)

    def _chain_page(self, found: Chain, controls: Controls, saved: bool = False) -> str:
        with self.graph.reading() as snapshot:
            return self._page("chain", saved=saved, **content.chain(snapshot, found), **self._steered(controls))

    def _steered(self, controls: Controls) -> content.Values:
        with self.graph.reading() as snapshot:
            return {"controls": controls, "named": snapshot.stories_by_id([*controls.via, *controls.avoid])}

    def _page(self, template: str, **values: Any) -> str:
        with self.graph.reading() as snapshot:
            return render(template, totals=snapshot.header.totals, **values)


def _download(html: str, subject: str | Chain | None) -> Response:
    response = Response(html)
    response.headers.set("Content-Disposition", "attachment", filename=reports.file_name(subject))
    return response


def _filters() -> dict[str, Any]:
    days = {name: _day(name) for name in ("since", "until")}
    return {"q": _text("q"), **days, "min_size": _number("min_size"), "sort": _text("sort")}


def _controls() -> Controls:
    start, goal = (request.args.get(end, "") for end in ENDS)
    via, avoid = (tuple(dict.fromkeys(request.args.getlist(name))) for name in ("via", "avoid"))
    return Controls(start, goal, via, avoid, _number("length"), _number("alternatives") or 0)


def _text(name: str) -> str:
    return request.args.get(name, "").strip()


def _number(name: str) -> int | None:
    if (text := _text(name)) and not (text.isdecimal() and len(text) < 10):
        raise UsageError(f"In the address, `{name}` must be a whole number, such as 3.")
    return int(text) if text else None


def _day(name: str) -> date | None:
    try:
        return date.fromisoformat(text) if (text := _text(name)) else None
    except ValueError:
        raise UsageError(f"In the address, `{name}` must be a day, such as 2024-03-01.") from None
