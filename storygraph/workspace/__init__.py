"""The only place where algorithms meet a store. Each job is one file, and a Workspace does them all."""

from storygraph.workspace.browsing import Browsing
from storygraph.workspace.connecting import Connecting
from storygraph.workspace.detecting import Detecting
from storygraph.workspace.evaluating import Evaluating
from storygraph.workspace.exporting import Exporting
from storygraph.workspace.ingesting import Ingesting
from storygraph.workspace.looking import Looking
from storygraph.workspace.watching import Watching


class Workspace(Watching, Ingesting, Detecting, Evaluating, Exporting, Connecting, Looking, Browsing):
    """An open store. Get one from `storygraph.open`."""
