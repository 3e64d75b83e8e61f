"""The part of the events stage that joins events across languages, or says that it could."""

import logging
from collections import Counter

import numpy as np

from storygraph.events import multilingual
from storygraph.events.multilingual import model
from storygraph.events.multilingual.joining import Speakers, join, speaking_rows
from storygraph.model.arrays import positions
from storygraph.model.fitted import fitted_weights
from storygraph.model.sets import difference
from storygraph.store.layout.events import MEANING
from storygraph.store.snapshot import Snapshot
from storygraph.workspace.stages.batch import Batch

NOTABLE_SHARE = 0.02  # of the stories, outside their commonest language
SECOND_HAND = 0.25  # the novelty left to a story whose event was already told in another language

log = logging.getLogger("storygraph")


def join_events(snapshot: Snapshot, batch: Batch) -> None:
    """New events, which still have provisional numbers, join those that tell the same in another language."""
    corpus, analysis, name = batch.corpus, batch.analysis, batch.settings.model or model.DEFAULT_MODEL
    if not batch.settings.multilingual:
        _suggest(snapshot, corpus.languages)
        return
    if not snapshot.header.totals.events:
        model.loaded(name)  # fail now, and not on the day that a second language comes
    if not len(rows := speaking_rows(corpus, analysis.event, analysis.last_event)):
        return
    speakers = Speakers.of(
        corpus, rows, analysis.event, analysis.last_event, _meanings(snapshot, name, corpus.numbers[rows])
    )
    events, first = np.unique(speakers.event, return_index=True)
    joined, place = (
        join(speakers, fitted_weights(multilingual.__name__)["joining"])[first],
        positions(analysis.event, events),
    )
    before, analysis.event = analysis.event, np.where(place >= 0, joined[place], analysis.event)

    # A story that was the first in its language may no longer be the first of its event.
    firsts_before, firsts = (np.unique(event, return_index=True)[1] for event in (before, analysis.event))
    analysis.novelty[difference(firsts_before, firsts)] *= SECOND_HAND


def _meanings(snapshot: Snapshot, name: str, numbers: np.ndarray) -> np.ndarray:
    """The model reads a story once."""
    if len(unread := numbers[snapshot[MEANING].get(numbers)[0] == 0]):
        vectors = model.meanings(name, snapshot.stories(unread))
        snapshot[MEANING].put(unread, np.full(len(unread), vectors.shape[1]), vectors.ravel())
    return snapshot[MEANING].get(numbers)[1].reshape(len(numbers), -1).astype(np.float32)


def _suggest(snapshot: Snapshot, languages: list[str]) -> None:
    """Once for a store."""
    (_, most), *others = counts = Counter(languages).most_common()
    if most < (1 - NOTABLE_SHARE) * len(languages) and not snapshot.notes.get("suggested multilingual"):
        snapshot.notes["suggested multilingual"] = True
        named = ", ".join(language.title() for language, _ in counts[:3]) + ", ..." * (len(others) > 2)
        log.warning(
            "These stories are in several languages (%s), and reports of one event in two of them will mostly stay "
            "apart. `storygraph detect --rebuild --multilingual` joins them.",
            named,
        )
