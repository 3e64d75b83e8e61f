"""`search`."""

from datetime import date

import numpy as np

from storygraph.model.views import StoryView
from storygraph.store.layout import stories, words
from storygraph.store.snapshot import Snapshot
from storygraph.text.languages import language
from storygraph.text.search import COPY_WEIGHT, COVERAGE_WEIGHT, TITLE_WEIGHT, Matches, query_keys
from storygraph.workspace.views import views, within


def search(
    snapshot: Snapshot,
    words: str,
    *,
    since: date | None = None,
    until: date | None = None,
    limit: int | None = 20,
    offset: int = 0,
) -> list[StoryView]:
    """Stories that hold these words, or failing that most of them, best first."""
    return list(views(snapshot, search_numbers(snapshot, words, since, until)[offset:][:limit]))


def search_numbers(snapshot: Snapshot, query: str, since: date | None = None, until: date | None = None) -> np.ndarray:
    found = matches(snapshot, query)
    numbers = found.numbers[found.fullest]
    return numbers[within(snapshot[stories.TIME][numbers], since, until)]


def query_terms(snapshot: Snapshot, query: str) -> np.ndarray:
    """The query's distinct terms, with -1 for each that the store has never had."""
    return snapshot[words.TERMS_BY_KEY].lookup(query_keys(query, language(snapshot.header.language)))


def matches(snapshot: Snapshot, query: str) -> Matches:
    snapshot.require_stories()
    terms, total = query_terms(snapshot, query), snapshot.header.totals.stories
    rarity = np.log1p(total / (snapshot[words.TERM_STORIES][terms] + 1))
    term, postings = snapshot[words.POSTINGS].find(terms)
    numbers, story = np.unique(postings["story"], return_inverse=True)
    lengths = (snapshot[words.LENGTH][numbers] * total / max(snapshot.notes["tokens"], 1))[story]
    frequency = postings["count"] / (postings["count"] + 0.6 + 0.6 * lengths)
    score, coverage, in_title = (
        np.bincount(story, rarity[term] * values, len(numbers)) for values in (frequency, 1, postings["in_title"])
    )
    score = score + TITLE_WEIGHT * in_title + COVERAGE_WEIGHT * coverage
    score = (score * np.where(snapshot[stories.COPY_OF][numbers] < 0, 1, COPY_WEIGHT)).round(9)
    order = np.lexsort((snapshot[stories.KEY][numbers], snapshot[stories.TIME][numbers], -score))
    return Matches(numbers[order], score[order], coverage[order] / rarity.sum(), in_title[order] / rarity.sum())
