"""The Python API. Each method is a plain function of this package, given the session or its current snapshot."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import wraps
from typing import Concatenate, ParamSpec, Self, TypeVar

from storygraph.store.snapshot import Snapshot
from storygraph.workspace import detecting, evaluating
from storygraph.workspace.arguments import adapted
from storygraph.workspace.chaining import concepts, connecting, keeping
from storygraph.workspace.finding import looking, names, searching, showing, status
from storygraph.workspace.loading import ingesting, versions, watching
from storygraph.workspace.session import Session
from storygraph.workspace.sharing import browsing, copying, exporting, graphing
from storygraph.workspace.telling import digests, storylines, timelines

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def job(
    function: Callable[Concatenate[Session, Arguments], Result],
) -> Callable[Concatenate["Workspace", Arguments], Result]:
    @wraps(function)
    def method(self: "Workspace", /, *values: Arguments.args, **options: Arguments.kwargs) -> Result:
        plain_values, plain_options = adapted(function, (self.session, *values), options)
        return function(*plain_values, **plain_options)

    return method


def question(
    function: Callable[Concatenate[Snapshot, Arguments], Result],
) -> Callable[Concatenate["Workspace", Arguments], Result]:
    @wraps(function)
    def ask(session: Session, /, *values: Arguments.args, **options: Arguments.kwargs) -> Result:
        with session.reading() as snapshot:
            return function(snapshot, *values, **options)

    return job(ask)


class Workspace:
    """An open store. Get one from `storygraph.open`."""

    def __init__(self, session: Session) -> None:
        self.session = session

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.session.close()

    def reading(self) -> AbstractContextManager[Snapshot]:
        """Questions asked inside the block all see one state of the store, whatever is written meanwhile."""
        return self.session.reading()

    ingest = job(ingesting.ingest)
    detect = job(detecting.detect)
    watch = job(watching.watch)
    remove = job(ingesting.remove)
    prefer = job(versions.prefer)
    versions = question(versions.versions)

    status = question(status.status)
    stories = question(looking.stories)
    search = question(searching.search)
    explain = question(showing.explain)
    show = question(showing.show)
    events = question(looking.events)
    event = question(looking.event)
    topics = question(looking.topics)
    name = question(names.name)
    names = question(names.names)

    storyline = question(storylines.storyline)
    outlets = question(storylines.outlets)
    storylines = question(storylines.storylines)
    timeline = question(timelines.timeline)
    before = question(timelines.before)
    after = question(timelines.after)
    digest = question(digests.digest)

    connect = job(connecting.connect)
    score = question(connecting.score)
    chains = question(keeping.chains)
    chain = question(keeping.chain)
    save_chain = job(keeping.save_chain)
    delete_chain = job(keeping.delete_chain)
    concept = question(concepts.concept)
    concepts = question(concepts.concepts)

    evaluate = question(evaluating.evaluate)
    graph = question(graphing.graph)
    export = question(exporting.export)
    copy = question(copying.copy)
    browse = question(browsing.browse)
    publish = job(graphing.publish)
