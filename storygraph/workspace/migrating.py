"""From format 1: stories, events, novelties, chains, settings and the watch position stay, and the rest is derived."""

from dataclasses import replace

import numpy as np

from storygraph.model.chain import Chain
from storygraph.model.header import Totals
from storygraph.model.progress import silent
from storygraph.model.sets import difference
from storygraph.store.chains import put_chain
from storygraph.store.format1 import Findings, Format1
from storygraph.store.layout import events, header
from storygraph.store.snapshot import Snapshot
from storygraph.workspace import stages
from storygraph.workspace.indexing.stories import put_stories, set_pending
from storygraph.workspace.loading.claims import file_stories
from storygraph.workspace.stages.events import join


def migrate(old: Format1, snapshot: Snapshot) -> None:
    """Fill a blank snapshot. Nothing is lost if this stops, because the old store goes only with the commit."""
    snapshot.is_replaced = True
    snapshot.header = replace(header.decode(old.header), totals=Totals())
    for batch in old.stories():
        put_stories(snapshot, [replace(story, language=snapshot.header.language) for story in batch])
        file_stories(snapshot, batch)
    if findings := old.findings():
        _adopt(snapshot, findings)
    for chain in old.chains:
        put_chain(snapshot, Chain.from_json(chain).as_json())


def _adopt(snapshot: Snapshot, found: Findings) -> None:
    """The stories were numbered in the order of the findings."""
    every, analysed = np.arange(len(found.event)), np.flatnonzero(found.event)
    snapshot.claim("event", found.last_event)
    snapshot[events.FORMER_EVENT][every] = found.former_event
    if len(analysed):
        join(snapshot, analysed, found.event[analysed])
        stages.analyse(snapshot, analysed, silent)
        snapshot[events.NOVELTY][analysed] = found.novelty[analysed]
        snapshot[events.NEAREST][analysed] = found.nearest[analysed]
    set_pending(snapshot, difference(every, analysed))
