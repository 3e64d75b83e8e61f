"""How well each story of a window says what some words ask for."""

from typing import NamedTuple

import numpy as np

from storygraph.developments.kinds import HEDGES
from storygraph.developments.wording import Phrase, Sense, word_keys
from storygraph.model.corpus import MARKS, Corpus
from storygraph.model.groups import greatest
from storygraph.text.tokens import NO_TERM

SYNONYM = 0.65  # beside the word as typed
HALF_DEPTH = 60  # tokens into the text at which a word counts half as much as in the title
LONG_TITLE = 5  # terms
REPEATING = 0.35  # the part of a word's strength that comes from how often it is used, not how early


class Match(NamedTuple):
    """All from 0 to 1."""

    strength: np.ndarray  # senses x stories: how early and how often the story has each
    done: np.ndarray  # senses x stories: how early it has each without a "will", "may" or "to" before it
    sentence: np.ndarray  # for each story, the most of the words that one sentence has
    is_title: np.ndarray  # the words are the story's title


def match(corpus: Corpus, cue_of_form: np.ndarray, senses: list[Sense], shares: np.ndarray) -> Match:
    """`shares` says how much each sense counts, and sums to 1."""
    tokens, stories = corpus.tokens, len(corpus)
    terms = np.append(corpus.term_keys, np.uint64(NO_TERM))[corpus.form_terms]
    keys = word_keys(corpus.forms, terms)
    openers = np.array([phrase[0] for sense in senses for phrase in sense.phrases], np.uint64)
    openings = np.flatnonzero(np.isin(keys, openers)[tokens])
    sentence_ends = np.flatnonzero(tokens < MARKS)

    def places_of(phrase: Phrase) -> np.ndarray:
        at = openings[openings + len(phrase) <= len(tokens)]
        for step, key in enumerate(phrase):
            at = at[keys[tokens[at + step]] == key]
        return at

    strength, done = np.zeros((2, len(senses), stories))
    in_sentence = np.zeros(len(tokens) + 1)  # at the start of each sentence
    for n, sense in enumerate(senses):
        found = list(map(places_of, sense.phrases))
        at = np.concatenate(found)
        likeness = np.where(np.arange(len(at)) < len(found[0]), 1, SYNONYM)
        row = corpus.starts.searchsorted(at, "right") - 1
        early = likeness / (1 + np.maximum(at - corpus.title_ends[row], 0) / HALF_DEPTH)
        uses = np.bincount(row, likeness, stories)
        strength[n] = (1 - REPEATING) * greatest(early, row, stories) + REPEATING * uses / (uses + 1)
        is_hedged = np.isin(cue_of_form[tokens[at - 1]], HEDGES) & (at > corpus.starts[row])
        done[n] = greatest(early * ~is_hedged, row, stories)
        begins = np.maximum(np.append(0, sentence_ends + 1)[sentence_ends.searchsorted(at)], corpus.starts[row])
        in_sentence += shares[n] * greatest(likeness, begins, len(in_sentence))
    sentence = np.maximum.reduceat(in_sentence, corpus.starts[:-1])
    return Match(strength, done, sentence, _is_title(corpus, terms, senses))


def _is_title(corpus: Corpus, terms: np.ndarray, senses: list[Sense]) -> np.ndarray:
    typed = [key for sense in senses for key in sense.terms]
    spelt = (terms[corpus.tokens[start:end]].tolist() for start, end in zip(corpus.starts, corpus.title_ends))
    titles = [list(dict.fromkeys(key for key in title if key != NO_TERM)) for title in spelt]
    is_whole = [len(typed) > 1 and set(title) == set(typed) for title in titles]
    # A pasted title may end in its outlet's name, which the tokens leave out.
    return np.array(is_whole) | [len(title) >= LONG_TITLE and title == typed[: len(title)] for title in titles]
