"""Some stories as a Corpus and an Analysis. Each column is read from the store when it is first used."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from storygraph.model.arrays import distinct, offsets, places_of, positions
from storygraph.model.corpus import MARKS, Corpus, Shape, Spellings
from storygraph.model.sets import union
from storygraph.store.layout import events, stories, words
from storygraph.store.tables import Numbers

if TYPE_CHECKING:
    from storygraph.model.analysis import Analysis
    from storygraph.store.snapshot import Snapshot


class Window:
    """Get one from `Snapshot.window`. Attributes of its corpus and analysis may be assigned, which saves nothing."""

    def __init__(self, snapshot: "Snapshot", numbers: np.ndarray, tokens: bool) -> None:
        self.corpus = StoredCorpus(snapshot, numbers, tokens)

    @cached_property
    def analysis(self) -> "Analysis":
        from storygraph.store.window_analysis import StoredAnalysis  # which needs SciPy, as `ingest` does not

        return StoredAnalysis(self.corpus)

    def rows_of(self, numbers: Numbers) -> np.ndarray:
        """The row of each story, or -1 if it is not in the window."""
        return positions(np.asarray(numbers, np.int64), self.corpus.numbers)

    def columns_of(self, terms: Numbers) -> np.ndarray:
        """The column of each term, or -1."""
        return positions(np.asarray(terms, np.int64), self.corpus.terms)


class StoredCorpus(Corpus):
    def __init__(self, snapshot: "Snapshot", numbers: np.ndarray, tokens: bool) -> None:
        self.snapshot, self.numbers, self.has_tokens = snapshot, numbers, tokens

    @cached_property
    def ids(self) -> list[str]:
        return self.snapshot.ids(self.numbers)

    @cached_property
    def keys(self) -> np.ndarray:
        return self.snapshot[stories.KEY][self.numbers]

    @cached_property
    def times(self) -> np.ndarray:
        return self.snapshot[stories.TIME][self.numbers]

    @cached_property
    def outlets(self) -> list[str]:
        return self.snapshot[stories.OUTLET].get(self.numbers)

    @cached_property
    def urls(self) -> list[str]:
        return self.snapshot[stories.URL].get(self.numbers)

    @cached_property
    def languages(self) -> list[str]:
        return self.snapshot[stories.LANGUAGE].get(self.numbers)

    @cached_property
    def copy_of(self) -> np.ndarray:
        return positions(self.snapshot[stories.COPY_OF][self.numbers], self.numbers)

    @cached_property
    def fingerprints(self) -> np.ndarray:
        return self.snapshot[stories.FINGERPRINT][self.numbers]

    @cached_property
    def starts(self) -> np.ndarray:
        return self._stream[0]

    @cached_property
    def tokens(self) -> np.ndarray:
        return self._stream[1]

    @cached_property
    def form_numbers(self) -> np.ndarray:
        return self._stream[2]

    @cached_property
    def forms(self) -> Spellings:
        return _Spellings(self.snapshot, self.form_numbers)

    @cached_property
    def form_terms(self) -> np.ndarray:
        return self.columns(self._form_terms)

    @cached_property
    def form_shapes(self) -> np.ndarray:
        return self.snapshot[words.FORM_SHAPE][self.form_numbers]

    @cached_property
    def terms(self) -> np.ndarray:
        """In the order of their keys, which no order of arrival changes."""
        used = self._form_terms[self._form_terms >= 0] if self.has_tokens else self.counted[1]["term"]
        terms = distinct(used)
        return terms[np.argsort(self.snapshot[words.TERM_KEY][terms])]

    @cached_property
    def term_keys(self) -> np.ndarray:
        return self.snapshot[words.TERM_KEY][self.terms]

    @cached_property
    def words(self) -> Spellings:
        return _Spellings(self.snapshot, self._shown_forms)

    @cached_property
    def is_word(self) -> np.ndarray:
        return self.snapshot[words.FORM_SHAPE][self._shown_forms] != Shape.NUMBER

    @cached_property
    def counted(self) -> tuple[np.ndarray, np.ndarray]:
        """The stories' rows of the table of counts."""
        return self.snapshot[events.COUNTS].get(self.numbers)

    def columns(self, terms: np.ndarray) -> np.ndarray:
        """The column of each term, or -1."""
        return places_of(terms, self.terms)

    @cached_property
    def _shown_forms(self) -> np.ndarray:
        return self.snapshot[words.TERM_FORM][self.terms]

    @cached_property
    def _stream(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        assert self.has_tokens, "ask for a window with tokens=True"
        lengths, tokens = self.snapshot[words.TOKENS].get(self.numbers)
        forms = union(np.arange(MARKS), distinct(tokens))
        return offsets(lengths), places_of(tokens, forms), forms

    @cached_property
    def _form_terms(self) -> np.ndarray:
        return self.snapshot[words.FORM_TERM][self.form_numbers]


class _Spellings:
    """Forms as text. Few of a window's words are ever shown, so each is read only then."""

    def __init__(self, snapshot: "Snapshot", forms: np.ndarray) -> None:
        self._table, self._forms, self._known = snapshot[words.FORM_TEXT], forms, dict[int, str]()

    def __len__(self) -> int:
        return len(self._forms)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice | np.ndarray | list):
            return self._table.get(self._forms[at])
        if at not in self._known:
            (self._known[at],) = self._table.get([self._forms[at]])
        return self._known[at]

    def __iter__(self) -> Any:
        return iter(self[:])
