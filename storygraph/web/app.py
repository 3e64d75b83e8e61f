"""The explorer as a WSGI application: who may ask, what every reply carries, and how errors look."""

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException, SecurityError

from storygraph.errors import NotFound, NotReady, StoreError, StorygraphError
from storygraph.web.pages import browsing, chains, picking, timelines
from storygraph.web.rendering import render
from storygraph.workspace.facade import Workspace

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # an outlet is not to learn what was searched for
    "X-Content-Type-Options": "nosniff",
}
# Not being ready is a state of the store, not a fault in the request.
PROBLEMS = {
    NotReady: (200, "Nothing to show yet"),
    NotFound: (404, "Not found"),
    StoreError: (503, "The store cannot be used just now"),
    StorygraphError: (400, "That cannot be done"),
}
ADVICE = {
    403: "The explorer takes changes only from its own pages.",
    404: "There is no page at this address.",
    500: "This page could not be made. The cause is printed where `storygraph serve` is running.",
}


def create_app(graph: Workspace) -> Flask:
    app = Flask(__name__)
    # Any other name may be a foreign site's, pointed at this machine to read the stories.
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]
    app.before_request(_refuse_other_sites)
    app.after_request(_add_headers)
    app.register_error_handler(StorygraphError, _our_problem)
    app.register_error_handler(HTTPException, _http_problem)
    app.extensions["storygraph"] = graph
    for area in (browsing, timelines, picking, chains):
        app.register_blueprint(area.pages)
    return app


def _refuse_other_sites() -> None:
    """Another site may link to a page. It may not load one unseen, or write."""
    if request.method in ("GET", "HEAD"):
        is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if is_foreign and request.headers.get("Sec-Fetch-Dest") != "document":
            abort(403)
    elif request.origin != f"{request.scheme}://{request.host}":
        abort(403)


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response


def _our_problem(error: StorygraphError) -> tuple[str, int]:
    status, title = next(found for kind, found in PROBLEMS.items() if isinstance(error, kind))
    return render("problem", title=title, message=str(error), status=status), status


def _http_problem(error: HTTPException) -> tuple[str, int] | Response:
    if isinstance(error, SecurityError):
        return Response("The explorer answers only at 127.0.0.1 and localhost.\n", 400, mimetype="text/plain")
    status = error.code or 500
    message = ADVICE.get(status, error.description)
    return render("problem", title=error.name.capitalize(), message=message, status=status), status
