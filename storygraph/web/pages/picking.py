"""Choosing the two ends of a chain."""

from dataclasses import dataclass

from flask import Blueprint, redirect, request
from flask.typing import ResponseReturnValue

from storygraph.model.views import StoryView
from storygraph.store.snapshot import Snapshot
from storygraph.web.content.picking import MOST_OFFERED, OFFERED, Offer, matching, suggested
from storygraph.web.listing import Page, Scope
from storygraph.web.pages.asking import graph, number, page, page_number, reading, scope, text
from storygraph.web.wording import href
from storygraph.workspace.finding.views import views

pages = Blueprint("picking", __name__)


@dataclass
class End:
    scope: Scope
    most: int
    chosen: StoryView | None
    offer: Offer | None = None
    is_guess: bool = False  # chosen by its words just now, so the reader has yet to see it
    is_changed: bool = False  # its words or days, since the form was last shown

    @property
    def asked(self) -> str:
        return href("", self.scope.query)


@pages.get("/connect")
@reading
def connect(snapshot: Snapshot) -> ResponseReturnValue:
    snapshot.require_analysis()
    start, goal = _end(snapshot, "from"), _end(snapshot, "to")
    kept = {name: request.args.getlist(name) for name in ("via", "avoid")}
    if text("go") and start.chosen and goal.chosen and not (start.is_guess or goal.is_guess):
        return redirect(href("/chain", {"from": start.chosen.id, "to": goal.chosen.id}, **kept))
    for end, other in ((start, goal), (goal, start)):
        end.offer = end.offer or suggested(snapshot, end.scope, other.chosen, end is start, end.most)
    saved = graph().chains()[::-1]
    values = {"ends": {"from": start, "to": goal}, "kept": kept, "tried": bool(text("go")), "deleted": text("deleted")}
    return page("connect", saved=saved, paging=Page(len(saved), page_number()), **values)


def _end(snapshot: Snapshot, name: str) -> End:
    """A choice that new words no longer find is stale. The best match takes its place, unless that is doubtful."""
    asked, numbers = scope(f"{name}_words", f"{name}_"), snapshot.numbers_of([request.args.get(name, "")])
    most = min(max(number(f"{name}_most") or 0, OFFERED) + 2 * OFFERED * (text("more") == name), MOST_OFFERED)
    end = End(asked, most, next(views(snapshot, numbers[numbers >= 0]), None))
    end.is_changed = end.asked != text(f"{name}_was")
    if asked.is_backwards:
        end.offer = Offer([], "doubtful")
    elif asked.words:
        end.offer = matching(snapshot, asked, most)
        if end.chosen not in end.offer.stories:
            end.chosen = end.offer.best
            end.is_guess = end.offer.basis != "named"
    return end
