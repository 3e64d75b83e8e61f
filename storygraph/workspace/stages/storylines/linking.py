"""The edges into events."""

import numpy as np

from storygraph.model.sets import union, unique
from storygraph.store.layout import storylines as layout
from storygraph.store.layout.events import SIZE
from storygraph.store.snapshot import Snapshot
from storygraph.store.storylines import edges_into, edges_out_of
from storygraph.storylines.leads import find_leads
from storygraph.workspace.stages.storylines import profiles
from storygraph.workspace.stages.storylines.profiles import Loaded


def save(snapshot: Snapshot, loaded: Loaded, changed: np.ndarray, moved: np.ndarray) -> None:
    """Find the edges again around the events that `changed` their stories, or `moved` into or out of a storyline."""
    stirred = union(changed, moved)
    gone = stirred[snapshot[SIZE][stirred] == 0]
    storyline = snapshot[layout.STORYLINE][loaded.events]
    joined = np.full(storyline.max(initial=0) + 1, len(storyline))  # the first row that has just joined each storyline
    newcomers = np.flatnonzero(np.isin(loaded.events, moved) & (storyline > 0))
    np.minimum.at(joined, storyline[newcomers], newcomers)
    followers = loaded.events[np.arange(len(storyline)) > joined[storyline]]
    targets = unique(np.concatenate([stirred, followers, edges_out_of(snapshot, stirred).target]))

    fellows = snapshot[layout.EVENTS].get(unique(snapshot[layout.STORYLINE][targets]))[1]
    pool = unique(np.concatenate([loaded.events, targets, fellows, edges_into(snapshot, targets).source]))
    if np.count_nonzero(snapshot[SIZE][pool]) > len(loaded.events):
        loaded = profiles.load(snapshot, pool)
    rows = np.flatnonzero(np.isin(loaded.events, targets))
    leads = find_leads(loaded.profiles, snapshot[layout.STORYLINE][loaded.events], rows)

    targets, sources = loaded.events[rows], np.append(loaded.events, 0)[leads.sources]
    was_source = (sources[:, :, None] == snapshot[layout.SOURCES][targets][:, None, :]).any(axis=2)
    is_new = (sources > 0) & ~was_source
    snapshot[layout.BY_SOURCE].add(sources[is_new], targets[np.nonzero(is_new)[0]])
    snapshot[layout.SOURCES][targets] = sources
    snapshot[layout.STRENGTHS][targets] = np.ceil(leads.strengths.clip(0, 1) * 100)
    snapshot[layout.SOURCE_TERMS][targets] = np.append(loaded.terms, -1)[leads.terms]
    for column in (layout.SOURCES, layout.STRENGTHS, layout.SOURCE_TERMS):
        snapshot[column][gone] = column.empty
