"""Each story's names, how it spells them, and which of them it is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from storygraph.model.arrays import distinct, offsets, rank_in_group, spans
from storygraph.model.corpus import MARKS, Corpus
from storygraph.model.fitted import cues
from storygraph.model.groups import greatest, group_of
from storygraph.model.pairs import distinct_pairs, pair_keys
from storygraph.names.caseless import spot_names
from storygraph.names.mentions import Words, phrase_key
from storygraph.names.resolving import Recall, Resolved, Votes, resolve
from storygraph.names.roles import Role, find_roles, word_keys
from storygraph.text.tokens import closed_up

AGENCIES = ("Reuters", "Reuter", "AP", "Associated Press", "AFP", "dpa", "EFE", "ANSA", "UPI", "Getty", "Getty Images")
LEAD = 50  # tokens
OFTEN, LEADING = 3, 0.5  # a name in the lead is a subject if it comes so often, and half as often as any other does
POSSESSIVES, POSSESSIVE_SHARE = 5, 0.8  # from which the "'s" is part of the name, as in "Moody's"
DECISIVE = 10**9  # votes


@dataclass
class Found:
    """One entry for each spelling of each name in each story, by row."""

    row: np.ndarray
    name: np.ndarray  # uint64 key
    spelling: np.ndarray  # uint64 key of the name and the words as written
    count: np.ndarray  # mentions of the name in the story, under any spelling
    about: np.ndarray
    worth: np.ndarray  # of the spelling, for showing the name: 2 if in full, 1 if short, 0 if in headline case
    sizes: np.ndarray  # tokens in the spelling
    forms: np.ndarray  # those tokens, end to end
    votes: Votes  # what to recall for later stories

    def texts(self, corpus: Corpus, entries: np.ndarray) -> list[str]:
        """These entries' spellings as they are written."""
        forms = self.forms[spans(offsets(self.sizes)[entries], self.sizes[entries])]
        used, which = np.unique(forms, return_inverse=True)
        pieces = np.array([f" {form}" for form in corpus.forms[used]], object)[which]
        pieces[offsets(self.sizes[entries])[1:] - 1] += "\n"
        lines = closed_up("".join(pieces)).replace(" - ", "-").replace(" '", "'").replace("\n ", "\n")
        return lines.strip().split("\n")[: len(entries)]


def find_names(corpus: Corpus, counts: csr_array, rows: np.ndarray, language: str, recall: Recall) -> Found:
    """The names in these rows, which ascend and are in one language. The other rows show how words are written.

    A name whose last word is not among its story's `counts` stands only in boilerplate, and is left out.
    """
    lengths, is_chosen = np.diff(corpus.starts), np.zeros(len(corpus), bool)
    is_chosen[rows] = True
    tokens = corpus.tokens[np.repeat(is_chosen, lengths)]
    spotted = spot_names(corpus, tokens, language) if cues(__package__, language).get("caseless") else rows[:0]
    words = Words(lengths[rows], tokens, find_roles(corpus, distinct(tokens), tokens[spotted], language), spotted)
    resolved = resolve(words, lambda spellings: Votes(*map(np.append, recall(spellings), _aliases(language))))
    mentions, name = resolved.mentions, resolved.name
    story, start = words.story[mentions.first], words.at[mentions.first]
    count, about, is_credit = _weigh(words, resolved, [corpus.outlets[row] for row in rows.tolist()])

    sizes = words.at[mentions.last] - start + 1 + _owns_possessive(words, resolved)
    spelling = pair_keys(name, _sequence_keys(corpus.form_numbers[tokens[spans(start, sizes)]], sizes))
    entries, which = distinct_pairs(story, spelling)
    worth = (words.is_telling[mentions.first] * (1 + resolved.is_full)).astype(np.uint8)
    worth = greatest(worth, entries[which], len(name))
    entries = entries[~is_credit[entries]]
    if len(entries):
        terms = corpus.form_terms[words.form[mentions.last[entries]]]
        entries = entries[(terms < 0) | (counts[rows[story[entries]], terms] > 0)]
    entries = entries[np.argsort(start[entries])]
    return Found(
        row=rows[story[entries]],
        name=name[entries],
        spelling=spelling[entries],
        count=count[entries],
        about=about[entries],
        worth=worth[entries],
        sizes=sizes[entries],
        forms=tokens[spans(start[entries], sizes[entries])],
        votes=resolved.votes,
    )


def _owns_possessive(words: Words, resolved: Resolved) -> np.ndarray:
    has_one = words.beside(1, resolved.mentions.last) == Role.POSSESSIVE
    _, which, mentions = np.unique(resolved.name, return_inverse=True, return_counts=True)
    return has_one & (np.bincount(which, has_one) >= np.maximum(POSSESSIVES, POSSESSIVE_SHARE * mentions))[which]


def _sequence_keys(values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """A key for each of these sequences, which lie end to end."""
    places = rank_in_group(group_of(sizes))
    totals = np.cumsum(np.append(np.uint64(0), pair_keys(pair_keys(places, values), places)))
    return np.diff(totals[offsets(sizes)])


@cache
def _aliases(language: str) -> Votes:
    pairs = [alias.split("=") for alias in cues(__package__, language).get("aliases", "").split()]
    names = [phrase_key(word_keys(name.split("_"))) for _, name in pairs]
    return Votes(word_keys([short for short, _ in pairs]), np.array(names, np.uint64), np.full(len(pairs), DECISIVE))


def _weigh(words: Words, resolved: Resolved, outlets: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each mention: how often its story has its name, whether it is about it, and whether that is a credit."""
    first = resolved.mentions.first
    chosen, which = distinct_pairs(words.story[first], resolved.name)
    story, name, count = words.story[first[chosen]], resolved.name[chosen], np.bincount(which)
    place = np.full(len(chosen), len(words.tokens))
    np.minimum.at(place, which, words.at[first])
    title_end = words.title_ends[story]
    has_title = words.title_ends > words.story_starts[:-1]
    in_headline = place < np.where(has_title, words.title_ends, _first_stop(words))[story]
    most = greatest(count, story, len(outlets))
    about = in_headline | ((place < title_end + LEAD) & (count >= OFTEN) & (count >= LEADING * most[story]))
    own = {outlet: _credit_key(outlet) for outlet in set(outlets)}
    is_credit = name == np.array([own[outlet] for outlet in outlets], np.uint64)[story]
    is_credit |= np.isin(name, np.array(list(map(_credit_key, AGENCIES)), np.uint64))
    return count[which], about[which], (is_credit & ~(in_headline & (count >= OFTEN)))[which]


def _first_stop(words: Words) -> np.ndarray:
    """Where the first sentence ends, which stands in for a missing title."""
    stops = np.append(np.flatnonzero(words.tokens < MARKS), len(words.tokens))
    return np.minimum(stops[stops.searchsorted(words.title_ends, "right")], words.title_ends + LEAD)


def _credit_key(outlet: str) -> int:
    """The key of "Daily Pier", for "The Daily Pier (Online)" and "Daily Pier - Opinion" too."""
    name = re.split(r" [-(|]|\.(?:com|org|net)\b", outlet.removeprefix("The "))[0]
    return phrase_key(word_keys(name.split()))
