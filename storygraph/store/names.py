"""Stored names, by number."""

import numpy as np

from storygraph.store.layout import names
from storygraph.store.snapshot import Snapshot
from storygraph.store.tables import Numbers


def name_texts(snapshot: Snapshot, numbers: Numbers) -> list[str]:
    """Each name as people see it; "" if no story has it any more."""
    return snapshot[names.SPELLING_TEXT].get(snapshot[names.NAME_SPELLING][numbers])


def name_stories(snapshot: Snapshot, number: int) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of the stories that mention a name, ascending, and whether each is about it."""
    entries = np.sort(snapshot[names.STORIES_BY_NAME].find([number])[1], order="story")
    return entries["story"], entries["about"]


def story_names(snapshot: Snapshot, story: int) -> dict[str, bool]:
    """A story's names and whether it is about each: those first, and then in order of appearance."""
    entries = snapshot[names.MENTIONS].one(story)
    entries = entries[np.argsort(~entries["about"], kind="stable")]
    return dict(zip(name_texts(snapshot, entries["name"]), entries["about"].tolist()))
