"""Everything that finding and explaining a chain reads."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.analysis import Analysis
from storygraph.model.arrays import positions
from storygraph.model.corpus import MARKS, Corpus
from storygraph.model.describe import Fetch
from storygraph.model.story import Story
from storygraph.text.languages import Language
from storygraph.text.tokens import Tokeniser, term_keys


@dataclass(frozen=True)
class Archive:
    corpus: Corpus
    analysis: Analysis
    language: Language
    fetch: Fetch

    def stories(self, rows: Iterable[int]) -> list[Story]:
        ids = [self.corpus.ids[row] for row in rows]
        found = self.fetch(ids)
        return [found[story_id] for story_id in ids]

    def term_matrix(self, texts: list[str]) -> csr_array:
        """Which of the corpus's terms each text holds."""
        tokenise, held = Tokeniser(self.language), self.corpus.term_keys
        lengths, tokens = tokenise([Story(text=text) for text in texts])
        form_terms = positions(term_keys(tokenise.forms_from(MARKS), self.language), held)
        terms, rows = np.append(np.full(MARKS, -1), form_terms)[tokens], np.repeat(np.arange(len(texts)), lengths)
        known = terms >= 0
        return csr_array((known[known], (rows[known], terms[known])), shape=(len(texts), len(held)))
