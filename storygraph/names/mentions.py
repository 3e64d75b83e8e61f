"""Where names may be: runs of capitalised words in running text, and any few words of a headline in capitals."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from storygraph.model.arrays import offsets, rank_in_group, spans
from storygraph.model.corpus import TITLE_END
from storygraph.model.groups import group_of
from storygraph.names.roles import SPELT_OUT, Role, Roles, spelt_keys

LONGEST = 7  # words in a name
LONGEST_IN_HEADLINE = 4
HEADLINE_CASE = 2  # a title with more capitalised words than this for each in lower case capitalises anything
_PLACE_VALUES = np.cumprod(np.append(np.uint64(1), np.full(LONGEST, 0x9E3779B97F4A7C15, np.uint64)))


class Words:
    """The tokens of some stories that can be words of names. `at` has their places, and the other arrays follow it."""

    def __init__(self, lengths: np.ndarray, tokens: np.ndarray, roles: Roles, spotted: np.ndarray) -> None:
        self.tokens, self.roles = tokens, roles
        self.stream = np.append(roles.role[tokens], np.full(4, Role.STOP, np.uint8))  # also what precedes the first
        self.stream[spotted] = Role.WORD
        self.story_starts = starts = offsets(lengths)
        self.at = np.flatnonzero(self.stream >= Role.WORD)
        self.form = tokens[self.at]
        self.role = self.stream[self.at]
        self.story = group_of(np.diff(self.at.searchsorted(starts)))
        self.title_ends = np.flatnonzero(tokens == TITLE_END)
        self.is_spotted = np.isin(self.at, spotted)  # in a script without capitals
        self.in_title = self.at < self.title_ends[self.story]
        self._starts, self._ends = starts[self.story], starts[self.story + 1]

    def beside(self, step: int, words: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The role of the token so many places after each word. Beyond its story, that is a stop."""
        places = self.at[words] + step
        inside = places >= self._starts[words] if step < 0 else places < self._ends[words]
        return np.where(inside, self.stream[places], np.uint8(Role.STOP))

    @cached_property
    def is_telling(self) -> np.ndarray:
        """Whether a word's capital means something. It does not in most headlines, datelines, bylines and tables."""
        is_bound = self.stream == Role.STOP
        is_bound[self.story_starts] = True
        bounds = np.flatnonzero(is_bound)
        clause = group_of(np.diff(self.at.searchsorted(bounds), append=len(self.at)))

        def count(*roles: Role) -> np.ndarray:
            return np.add.reduceat(is_any(self.stream, *roles), bounds, dtype=np.int32)[clause]

        lower, capitals = count(Role.LOWER_CASE), np.bincount(clause)[clause]
        is_prose = (
            count(Role.NUMBER) <= count(Role.FUNCTION, Role.POSSESSIVE, Role.ARTICLE, Role.LINK, Role.CONJUNCTION) + 1
        )
        return self.is_spotted | np.where(self.in_title, capitals <= HEADLINE_CASE * lower, (lower > 0) & is_prose)

    @cached_property
    def joins_next(self) -> np.ndarray:
        """Whether what stands between a word and the next one can be inside a name."""
        gap, first, second = np.diff(self.at, append=-1), self.beside(1), self.beside(2)
        ordinary, acronym = self.roles.is_ordinary[self.form], self.roles.is_acronym[self.form]
        linked = ordinary & ((first == Role.LINK) | ((first == Role.CONJUNCTION) & np.roll(ordinary, -1)))
        hyphened = (first == Role.HYPHEN) & ~acronym & ~np.roll(acronym, -1)
        one_between = linked | hyphened | (first == Role.PARTICLE)
        two_between = (first == Role.PARTICLE) & is_any(second, Role.PARTICLE, Role.HYPHEN)
        two_between |= linked & (first == Role.LINK) & (second == Role.ARTICLE)
        joins = (gap == 1) | ((gap == 2) & one_between) | ((gap == 3) & two_between)
        return joins & (np.diff(self.story, append=-1) == 0)


@dataclass
class Mentions:
    """Each is `size` consecutive words, from the word `first`."""

    first: np.ndarray
    size: np.ndarray
    is_sure: np.ndarray  # its capitals do not come from its place, at the start of a sentence or in a headline

    def __getitem__(self, chosen: np.ndarray) -> "Mentions":
        return Mentions(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def __add__(self, other: "Mentions") -> "Mentions":
        return Mentions(*(np.append(getattr(self, f.name), getattr(other, f.name)) for f in fields(self)))

    @property
    def last(self) -> np.ndarray:
        return self.first + self.size - 1

    def shortened(self, chosen: np.ndarray) -> "Mentions":
        """Without the first word of the chosen ones."""
        return replace(self, first=self.first + chosen, size=self.size - chosen, is_sure=self.is_sure | chosen)


def runs(words: Words) -> Mentions:
    """The runs of capitalised words in running text, less titles, dates and credits."""
    is_given = words.roles.given_key[words.form] > 0
    ordinary = words.roles.is_ordinary[words.form] & ~is_given
    before, after = words.beside(-1), words.beside(1)
    leads_person = (after >= Role.WORD) & ~np.roll(ordinary, -1)
    leads_full_name = leads_person & np.roll(words.joins_next & (leads_person | is_given), -1)
    is_rank = (words.role == Role.RANK) & (leads_full_name | (after == Role.TITLE) | (before == Role.TITLE))
    is_date = (words.role == Role.MONTH) & ((after == Role.NUMBER) | (before == Role.NUMBER))
    # "Secretary of State" and "Speaker of the House" are titles too.
    of = np.where(before == Role.ARTICLE, words.beside(-2), before) == Role.LINK
    holder = np.where(before == Role.ARTICLE, words.beside(-3), words.beside(-2))
    is_office = of & (holder == Role.TITLE) & ordinary & leads_person
    is_shouted = ordinary & words.roles.is_acronym[words.form] & (words.roles.length[words.form] > 3)
    kept = words.is_telling & ~(is_rank | is_date | is_office | is_shouted)

    joins = words.joins_next & kept & np.roll(kept, -1)
    first = np.flatnonzero(kept & ~np.roll(joins, 1))
    size = np.flatnonzero(kept & ~joins) - first + 1
    before, earlier, after = before[first], words.beside(-2, first), after[first + size - 1]
    is_credit = (before == Role.CREDIT_BEFORE) & ~words.in_title[first] & (after != Role.PUNCTUATION)
    is_credit |= ((before == Role.BY) & (earlier == Role.CREDIT_BEFORE)) | (after == Role.CREDIT_AFTER)
    is_ticker = (before == Role.BRACKET) & (size == 1) & words.roles.is_acronym[words.form[first]]
    opens = is_any(before, Role.STOP, Role.QUOTE, Role.BRACKET)
    mentions = Mentions(first, size, ~opens | words.is_spotted[first] | (after == Role.COMPANY))
    return mentions[~is_credit & ~is_ticker & (size <= LONGEST)]


def headline_stretches(words: Words) -> Mentions:
    """Every few joined words of the titles whose capitals tell nothing."""
    first, found = np.flatnonzero(words.in_title & ~words.is_telling), []
    for size in range(1, LONGEST_IN_HEADLINE + 1):
        found.append(Mentions(first, np.full(len(first), size), np.zeros(len(first), bool)))
        first = first[words.joins_next[first + size - 1]]
    return sum(found[1:], found[0])


def keys(words: Words, mentions: Mentions) -> np.ndarray:
    """The same for "Rudy Giuliani" and "Rudolph W. Giuliani", and for "Hillary Rodham Clinton" without "Rodham"."""
    roles, first, last = words.roles, mentions.first, mentions.last
    # "Joseph R. Biden Jr." is only formal, where "Donald Trump Jr." is another man.
    is_formal = (words.role[last] == Role.GENERATION) & (words.beside(1, first) == Role.PARTICLE) & (mentions.size > 2)
    last, size = last - is_formal, mentions.size - is_formal
    each = spans(first, size)
    places = np.repeat(last, size) - each
    found = _sums(roles.key[words.form[each]] * _PLACE_VALUES[places], size)
    given, surname, middle = roles.given_key[words.form[first]], words.form[last], words.form[last - (size > 1)]
    has_middle_name = (size == 3) & ~roles.is_ordinary[surname] & (words.role[last] == Role.WORD)
    is_person = (given > 0) & ((size == 2) | (has_middle_name & ~roles.is_acronym[middle]))
    return np.where(is_person, given * _PLACE_VALUES[1] + roles.key[surname], found)


def phrase_key(word_keys: np.ndarray) -> int:
    """What `keys` gives for a name with these words that is not a person's."""
    return int((word_keys[::-1][:LONGEST] * _PLACE_VALUES[: min(len(word_keys), LONGEST)]).sum())


def initials(words: Words, mentions: Mentions) -> np.ndarray:
    """The key of the word that each mention's initials spell."""
    size = mentions.size.clip(max=SPELT_OUT)
    letters = words.roles.initial[words.form[spans(mentions.first, size)]].astype(np.uint64)
    places = rank_in_group(group_of(size)).astype(np.uint64)
    return spelt_keys(_sums(letters * np.uint64(256) ** places, size))


def count_words(flags: np.ndarray, mentions: Mentions) -> np.ndarray:
    """How many of each mention's words are flagged."""
    before = offsets(flags)
    return before[mentions.first + mentions.size] - before[mentions.first]


def is_any(roles: np.ndarray, *wanted: Role) -> np.ndarray:
    return np.logical_or.reduce([roles == np.uint8(role) for role in wanted])


def _sums(values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return np.add.reduceat(values, offsets(sizes)[:-1]) if len(values) else values
