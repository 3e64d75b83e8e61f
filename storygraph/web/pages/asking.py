"""What every page does: read its address, and answer from one state of the store."""

from collections.abc import Callable
from datetime import date
from functools import wraps
from typing import Any

from flask import Response, current_app, request
from flask.typing import ResponseReturnValue

from storygraph.errors import UsageError
from storygraph.web.listing import Scope
from storygraph.web.rendering import render
from storygraph.web.reports import Report
from storygraph.workspace.facade import Workspace

View = Callable[..., ResponseReturnValue]


def graph() -> Workspace:
    return current_app.extensions["storygraph"]


def reading(view: View) -> View:
    """Gives the view a snapshot as its first argument."""

    @wraps(view)
    def answer(**path: str) -> ResponseReturnValue:
        with graph().reading() as snapshot:
            return view(snapshot, **path)

    return answer


def page(template: str, **values: Any) -> str:
    with graph().reading() as snapshot:
        return render(template, totals=snapshot.header.totals, **values)


def download(report: Report) -> Response:
    response = Response(report.html)
    response.headers.set("Content-Disposition", "attachment", filename=report.file_name)
    return response


def scope(words: str = "q", prefix: str = "") -> Scope:
    return Scope(text(words), _day(f"{prefix}since"), _day(f"{prefix}until"))


def page_number() -> int:
    return number("page") or 1


def text(name: str) -> str:
    return request.args.get(name, "").strip()


def number(name: str) -> int | None:
    if (given := text(name)) and not (given.isdecimal() and len(given) < 10):
        raise UsageError(f"In the address, “{name}” must be a whole number, such as 3.")
    return int(given) if given else None


def _day(name: str) -> date | None:
    try:
        return date.fromisoformat(given) if (given := text(name)) else None
    except ValueError:
        raise UsageError(f"In the address, “{name}” must be a day, such as 2024-03-01.") from None
