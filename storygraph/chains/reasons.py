"""What two linked stories share, in words that a reader can check."""

import re
from dataclasses import dataclass

import numpy as np

from storygraph.chains.cues import is_calendar_word
from storygraph.chains.distance import subject_vectors
from storygraph.model.analysis import NAME, Analysis
from storygraph.model.corpus import MARKS, Corpus
from storygraph.model.story import Story
from storygraph.text.languages import Language
from storygraph.text.tokens import Tokeniser, term_keys

SHARED_WORDS = 8
SLIGHT = 0.05  # a word that counts for less than this share of a link's best word is a coincidence
OPENING = 20_000  # characters of a story that are searched for a sentence
LONGEST_SENTENCE = 300
# A stop ends a sentence unless it follows an initial or a short title ("U.S.", "Mr."). Wire copy wraps its lines, so
# a line break counts only before a blank or indented line.
_BREAK = re.compile(
    r"(?:(?<=[.!?।؟])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\b[A-Z][a-z]{2}\.)|(?<=[.!?][\"”’]))\s+(?![a-z\s])"
    r"|(?<=[.!?])(?<!\b[A-Z]\.)\n(?![a-z])|\n\s"
)


@dataclass(frozen=True)
class Reason:
    similarity: float  # the cosine of the two stories' salience
    words: list[str]
    names: list[str]
    sentences: list[str]


def link_reasons(
    corpus: Corpus, analysis: Analysis, rows: list[int], stories: list[Story], language: Language
) -> list[Reason]:
    """A reason for each link of a chain."""
    weights, emphasis = subject_vectors(corpus, analysis, np.array(rows)), analysis.emphasis[rows]
    quotable = [_sentences(story, language) for story in stories]
    reasons = []
    for link in range(len(rows) - 1):
        sides = [slice(*weights.indptr[step : step + 2]) for step in (link, link + 1)]
        terms, *places = np.intersect1d(*(weights.indices[side] for side in sides), return_indices=True)
        one, other = (side.start + place for side, place in zip(sides, places))
        telling = weights.data[one] * weights.data[other]
        ranked = (i for i in np.argsort(-telling, kind="stable") if telling[i] > SLIGHT * telling.max())
        best = [i for i in ranked if not is_calendar_word(corpus.words[terms[i]])][:SHARED_WORDS]
        named = emphasis.data[one] & emphasis.data[other] & NAME
        worth = {int(corpus.term_keys[terms[i]]): telling[i] ** 0.5 for i in best}
        reasons.append(
            Reason(
                similarity=float(telling.sum()),
                words=[corpus.words[terms[i]] for i in best],
                names=[corpus.words[terms[i]] for i in best if named[i]],
                sentences=[_best_sentence(quotable[step], worth) for step in (link, link + 1)],
            )
        )
    return reasons


def _sentences(story: Story, language: Language) -> list[tuple[str, set[int]]]:
    """The text's sentences and then the title, each with the keys of its terms."""
    sentences = [" ".join(part.split()) for part in [*_BREAK.split(story.text[:OPENING]), story.title]]
    sentences = [_shortened(sentence) for sentence in sentences]
    tokenise = Tokeniser(language)
    lengths, tokens = tokenise([Story(text=sentence) for sentence in sentences])
    keys = np.append(np.zeros(MARKS, np.uint64), term_keys(tokenise.forms_from(MARKS), language))
    return list(zip(sentences, (set(part.tolist()) for part in np.split(keys[tokens], np.cumsum(lengths)))))


def _shortened(sentence: str) -> str:
    return sentence if len(sentence) <= LONGEST_SENTENCE else sentence[:LONGEST_SENTENCE].rsplit(" ", 1)[0] + "…"


def _best_sentence(sentences: list[tuple[str, set[int]]], worth: dict[int, float]) -> str:
    """The sentence that holds most of the shared words. Earlier ones are favoured, since news leads with its point."""
    scores = [
        sum(value for key, value in worth.items() if key in keys) * (1 + 1 / (2 + place))
        for place, (_, keys) in enumerate(sentences)
    ]
    scores[-1] /= 10  # the title is already on show, so it is the last resort
    return sentences[int(np.argmax(scores))][0] if max(scores) > 0 else ""
