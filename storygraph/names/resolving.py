"""Which name each mention stands for.

A name goes by the key of its full spelling. One word ("Giuliani", "IMF") stands for a longer name in its story, or for
the one that it stands for in most others. Each story votes on that, so "Canada" is not taken for "Texaco Canada".
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from storygraph.model.arrays import positions, spans
from storygraph.model.pairs import distinct_pairs, pair_keys
from storygraph.names.mentions import Mentions, Words, count_words, headline_stretches, initials, keys, runs
from storygraph.names.roles import Role

SHORT_FORM = 0.3  # a word is a short form if this share of its votes are for longer names
FAVOURITE = 0.67  # and stands for one even where that is absent, if it has this share of those
KNOWN = 2  # votes that vouch for a spelling where its capitals tell nothing
VOUCHED = 0.3  # an ordinary word needs so many for each story that uses it: "Meanwhile" mostly opens a sentence
BETTER_KNOWN = 30  # times, for a name to lose the word that opens its sentence
SURNAME_VOTES = 3  # a famous surname mostly stands alone
INITIALS_VOTES = 5  # three initials or more are seldom spelt out, and seldom match by chance
SURNAME, FIRST_WORD, INITIALS = range(3)  # ways to shorten a name, the likeliest first


class Votes(NamedTuple):
    """How many stories meant each name by each spelling. Both are keys, and equal where a spelling means itself."""

    spelling: np.ndarray
    name: np.ndarray
    weight: np.ndarray


Recall = Callable[[np.ndarray], Votes]  # earlier stories' votes on these spellings


class Resolved(NamedTuple):
    mentions: Mentions
    name: np.ndarray
    is_full: np.ndarray  # the mention is not a short form
    votes: Votes


def resolve(words: Words, recall: Recall) -> Resolved:
    mentions = _without_openers(words, runs(words), recall) + headline_stretches(words)
    story, spelling = words.story[mentions.first], keys(words, mentions)
    is_trusted = mentions.is_sure | ((mentions.size > 1) & words.is_telling[mentions.first])
    proposed, weight, is_early = _proposals(words, mentions, spelling, is_trusted)

    # From here on, all of a story's mentions with one spelling are taken as one use.
    firsts, use = distinct_pairs(story, spelling)
    is_trusted, is_plausible = (np.bincount(use, flags) > 0 for flags in (is_trusted, _is_plausible(words, mentions)))
    spelling, proposed, weight = spelling[firsts], proposed[firsts], weight[firsts]
    is_proposed, is_early = proposed != spelling, np.bincount(use, is_early) > 0
    has_ordinary = count_words(words.roles.is_ordinary[words.form], mentions[firsts]) > 0
    votes = (is_trusted & is_plausible) | is_proposed
    cast = _tallied(Votes(spelling[votes], proposed[votes], weight[votes]))
    spellings, which, uses = np.unique(spelling, return_inverse=True, return_counts=True)
    total, for_longer, favourite = (column[which] for column in _standing(spellings, cast, recall(spellings)))

    is_short = (for_longer > 0) & (for_longer >= SHORT_FORM * total)
    # A text gives the full name first: "President Obama" is not the "Michelle Obama" who comes after him.
    is_overruled = ~is_proposed | (is_early & (favourite != spelling))
    name = np.where(is_short, np.where(is_overruled, favourite, proposed), spelling)
    is_known = total >= np.maximum(KNOWN, VOUCHED * uses[which] * has_ordinary)
    kept = _longest(words, mentions, ((is_short & is_proposed) | (is_plausible & (is_trusted | is_known)))[use])
    return Resolved(mentions[kept], name[use[kept]], (name == spelling)[use[kept]], cast)


def _is_plausible(words: Words, mentions: Mentions) -> np.ndarray:
    """Not "Committee", "American" or "West German", though "Apple Inc" is."""
    first, last = words.role[mentions.first], words.role[mentions.last]
    is_word = (first == Role.WORD) & ~words.roles.is_mostly_ordinary[words.form[mentions.first]]
    is_phrase = (first != Role.NOT_ALONE) | (last != Role.NOT_ALONE)
    return np.where(mentions.size == 1, is_word, is_phrase) | (words.beside(1, mentions.last) == Role.COMPANY)


def _without_openers(words: Words, mentions: Mentions, recall: Recall) -> Mentions:
    """A sentence may open with "Yesterday Obama" or with "White House". Only the first loses its opening word."""
    doubtful = ~mentions.is_sure & (mentions.size > 1) & words.roles.is_ordinary[words.form[mentions.first]]
    rest = mentions[doubtful].shortened(np.ones(np.count_nonzero(doubtful), bool))
    spellings, which = np.unique(np.append(keys(words, mentions[doubtful]), keys(words, rest)), return_inverse=True)
    sure = keys(words, mentions[mentions.is_sure])
    seen = _standing(spellings, Votes(sure, sure, np.ones(len(sure))), recall(spellings))[0]
    whole_seen, rest_seen = seen[which].reshape(2, -1)
    is_name = (rest.size > 1) | ~words.roles.is_mostly_ordinary[words.form[rest.first]]
    is_opener = words.roles.is_mostly_ordinary[words.form[rest.first - 1]]
    doubtful[doubtful] = is_name & (rest_seen > BETTER_KNOWN * whole_seen) & is_opener
    return mentions.shortened(doubtful)


def _proposals(
    words: Words, mentions: Mentions, spelling: np.ndarray, is_trusted: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each mention: a longer name in its story or else itself, its vote's weight, and whether it comes before."""
    roles, story = words.roles, words.story[mentions.first]
    is_long = is_trusted & (mentions.size > 1)
    long, full = mentions[is_long], spelling[is_long]
    first, last = words.form[long.first], words.form[long.last]
    is_company = words.beside(1, long.last) == Role.COMPANY
    is_linked = count_words(words.beside(1) == Role.LINK, Mentions(long.first, long.size - 1, long.is_sure)) > 0
    is_named = (roles.given_key[first] > 0) | (words.beside(-1, long.first) == Role.TITLE)
    is_unusual = ~roles.is_ordinary[first] & (words.role[long.first] == Role.WORD) & ~roles.is_acronym[first]
    is_person = (is_named | (is_unusual & ~roles.is_mostly_ordinary[last])) & ~is_company & ~is_linked
    is_person &= words.role[long.last] == Role.WORD
    shorts = [roles.key[last], roles.key[first], initials(words, long)]  # SURNAME, FIRST_WORD, INITIALS
    is_offered = np.concatenate([is_person, is_company | (is_person & is_named), ~is_person | (long.size > 2)])
    offered = pair_keys(np.tile(story[is_long], 3), np.concatenate(shorts))[is_offered]
    kind, source = np.divmod(np.flatnonzero(is_offered), max(len(full), 1))
    offered, earliest = np.unique(offered, return_index=True)

    singles = np.flatnonzero((mentions.size == 1) & (words.role[mentions.first] == Role.WORD))
    offer = positions(pair_keys(story[singles], spelling[singles]), offered)
    singles, offer = singles[offer >= 0], earliest[offer[offer >= 0]]
    at, source, kind = mentions.first[singles], source[offer], kind[offer]
    proposed, weight, is_early = spelling.copy(), np.ones(len(spelling), np.int64), np.zeros(len(spelling), bool)
    is_taken = (kind != INITIALS) | roles.is_acronym[words.form[at]]
    proposed[singles[is_taken]] = full[source[is_taken]]
    weight[singles[kind == SURNAME]] = SURNAME_VOTES
    weight[singles[is_taken & (kind == INITIALS) & (long.size[source] > 2)]] = INITIALS_VOTES
    is_early[singles] = (at < long.first[source]) & ~words.in_title[at] & is_person[source]
    return proposed, weight, is_early


def _standing(spellings: np.ndarray, *polls: Votes) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each spelling: its votes, those for longer names, and the clear favourite among them or else itself."""
    votes = _tallied(Votes(*map(np.concatenate, zip(*polls))))
    which = positions(votes.spelling, spellings)
    votes, which = Votes(*(column[which >= 0] for column in votes)), which[which >= 0]
    longer = votes.weight * (votes.name != votes.spelling)
    total, for_longer = (np.bincount(which, counts, len(spellings)) for counts in (votes.weight, longer))
    wins = (longer >= FAVOURITE * for_longer[which]) & (longer >= KNOWN)
    favourite = spellings.copy()
    favourite[which[wins]] = votes.name[wins]
    return total, for_longer, favourite


def _tallied(votes: Votes) -> Votes:
    chosen, which = distinct_pairs(votes.spelling, votes.name)
    return Votes(votes.spelling[chosen], votes.name[chosen], np.bincount(which, votes.weight).astype(np.int64))


def _longest(words: Words, mentions: Mentions, kept: np.ndarray) -> np.ndarray:
    """Of the stretches of a headline that overlap, only the longest stay."""
    covered, kept = np.zeros(len(words.at), bool), kept.copy()
    is_stretch = ~words.is_telling[mentions.first]
    for size in range(mentions.size[is_stretch].max(initial=0), 0, -1):
        rivals = np.flatnonzero(kept & is_stretch & (mentions.size == size))
        own = spans(mentions.first[rivals], mentions.size[rivals]).reshape(-1, size)
        kept[rivals] = is_free = ~covered[own].any(axis=1)
        covered[own[is_free]] = True
    return kept
