"""The explorer's server. It listens on loopback only."""

import errno
import logging
import socket
import threading
from types import TracebackType
from typing import Any, Self

from storygraph.errors import StorygraphError, UsageError
from storygraph.web.rendering import compile_parts
from storygraph.workspace.facade import Workspace

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8765


def serve(graph: Workspace, port: int | None = None) -> "Explorer":
    """Start the explorer in the background, so that a notebook can carry on. Open its `url`, and `close` it after.

    The default port is 8765, or any free one if that is taken. Port 0 is any free one.
    """
    graph.status()  # a store that cannot be opened is an error now, not on every page
    compile_parts()
    return Explorer(graph, _listener(port))


class Explorer:
    """A running explorer, from `serve`."""

    def __init__(self, graph: Workspace, listener: socket.socket) -> None:
        from waitress.server import create_server

        from storygraph.web.app import create_app

        # Requests take turns at the store, so a queue is no cause for a warning.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self.url = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        self._channels: dict = {}
        self._server: Any = create_server(
            create_app(graph), map=self._channels, sockets=[listener], ident="storygraph", max_request_body_size=1 << 16
        )
        self._thread = threading.Thread(target=self._server.run, name="storygraph explorer", daemon=True)
        self._thread.start()

    def wait(self) -> None:
        """Block until the explorer is closed, or Ctrl+C raises KeyboardInterrupt."""
        while self._thread.is_alive():
            self._thread.join(0.5)  # on Windows, Ctrl+C cannot interrupt an endless wait

    def close(self) -> None:
        from waitress.wasyncore import close_all

        if self._thread.is_alive():
            self._server.task_dispatcher.shutdown()
            # The server's loop ends with its last channel, and only its own thread may close them.
            self._server.trigger.pull_trigger(lambda: close_all(self._channels))
            self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Explorer at {self.url}>"


def _listener(port: int | None) -> socket.socket:
    if port is not None and not 0 <= port <= 65535:
        raise UsageError("--port must be from 0 to 65535.")
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listener(0)
        cause = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
        raise StorygraphError(f"Cannot listen on port {port}: {cause}. Choose another with --port.") from error
