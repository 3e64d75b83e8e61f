"""Stories to streams of forms.

Texts are first cut into chunks at spaces by byte operations, which are fast. The slower, Unicode-aware rules then
run once per distinct chunk instead of once per word.
"""

import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count, islice

import numpy as np

from storygraph.model.arrays import hashes, offsets, spans
from storygraph.model.corpus import TITLE_END, UNSPLIT, Corpus, Shape
from storygraph.model.story import Story
from storygraph.text.languages import Language

MARK_FORMS = [".", "¶", "…"]  # in the order of SENTENCE_END, TITLE_END, UNSPLIT
LONGEST_WORD = 64

_KEPT = (string.ascii_letters + string.digits + ".,'").encode()
_PUNCTUATION = bytes(b if b in _KEPT or b > 127 else ord(".") if b in b"!?" else ord(" ") for b in range(256))
_STORY_END = -1
_NO_SPACES = re.compile("[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]+")
_FORM = re.compile(r"\n|(?:[A-Za-z]\.){2,}|\d+(?:[.,]\d+)+|O'[A-Z][^\s.,'…]+|[^\s.,'…]+|…|\.(?=[\s'])")
_TAG = re.compile(r"^(.+)\s([-|–—])\s([^|–—]{2,40})$")


class Tokeniser:
    """Numbers forms as it meets them, carrying on from `forms`."""

    def __init__(self, language: Language, forms: Sequence[str] = MARK_FORMS) -> None:
        self.language = language
        self._numbers = dict(zip(forms, count()))

    def forms_from(self, number: int) -> list[str]:
        return list(islice(self._numbers, number, None))

    def __call__(self, stories: Iterable[Story]) -> tuple[np.ndarray, np.ndarray]:
        """Each story's number of tokens, and all the tokens end to end."""
        # No text yields the separators | and #, because `_spaced` turns them into spaces.
        chunk_numbers: defaultdict[bytes, int] = defaultdict(count(2).__next__, {b"|": 0, b"#": 1})
        texts = (b"%b | %b #" % (_spaced(untagged_title(story)), _spaced(story.text)) for story in stories)
        chunks = np.fromiter(map(chunk_numbers.__getitem__, chain.from_iterable(map(bytes.split, texts))), np.int32)
        widths, forms = self._split(list(chunk_numbers)[2:])
        tokens = forms[spans(offsets(widths)[chunks], widths[chunks])]
        story_ends = np.flatnonzero(tokens == _STORY_END)
        return np.diff(story_ends, prepend=-1) - 1, np.delete(tokens, story_ends)

    def _split(self, chunks: list[bytes]) -> tuple[np.ndarray, np.ndarray]:
        """How many forms each chunk holds, and those forms end to end. The two separators come first."""
        text = unicodedata.normalize("NFKC", b"\n".join([*chunks, b""]).decode())
        text = text.translate({ord(c): _plain(c) for c in set(text) - set(".,'\n")})
        stop_words, numbers = self.language.stop_words, self._numbers
        widths, forms, width = [1, 1], [TITLE_END, _STORY_END], 0
        for form in _FORM.findall(_NO_SPACES.sub(" … ", text)):
            if form == "\n":
                widths.append(width)
                width = 0
            elif form in numbers or (_is_telling(form) and form.lower() not in stop_words):
                forms.append(numbers.setdefault(form, len(numbers)))
                width += 1
        return np.array(widths, np.int32), np.array(forms, np.int32)


def _plain(character: str) -> str:
    """Letters, digits and combining marks of any script stay; invisible characters go; the rest separate words."""
    kind = unicodedata.category(character)
    if kind[0] in "LNM":
        return character
    return {"’": "'", "।": ".", "؟": ".", "\u200b": " "}.get(character, "" if kind == "Cf" else " ")


def _is_telling(form: str) -> bool:
    return 1 < len(form) <= LONGEST_WORD or form.isdigit()


def _spaced(text: str) -> bytes:
    return text.encode(errors="replace").replace(b"\n\n", b" . ").translate(_PUNCTUATION)


def untagged_title(story: Story) -> str:
    """The title without a trailing "| Outlet", or a " - Outlet" that names the story's own source."""
    if not (found := _TAG.match(story.title[:500])):
        return story.title
    title, separator, tag = found.groups()
    tag, origin = (re.sub(r"^the\b|\W", "", text.lower()) for text in (tag, f"{story.source or ''} {_host(story)}"))
    return title if (separator == "|" and len(title) > len(tag)) or (len(tag) > 1 and tag in origin) else story.title


def _host(story: Story) -> str:
    return (story.url or "").partition("//")[2].partition("/")[0]


def term_keys(forms: Sequence[str], language: Language) -> np.ndarray:
    """The hash of each form's stem. "U.S." is "US", and "1,000" is "1000"."""
    plain = [form.lower().replace("," if form[0].isdigit() else ".", "") for form in forms]
    return hashes(language.stem(plain))


def shapes(forms: Sequence[str]) -> np.ndarray:
    def shape(form: str) -> Shape:
        if form[0].isupper():
            return Shape.ALL_CAPITALS if form.isupper() else Shape.CAPITALISED
        return Shape.NUMBER if form[0].isdigit() and form[-1].isdigit() else Shape.LOWER_CASE

    return np.fromiter(map(shape, forms), np.uint8, len(forms))


def unsplit(corpus: Corpus) -> np.ndarray:
    """Which stories are mostly in a script without spaces between its words."""
    rows = np.searchsorted(corpus.starts, np.flatnonzero(corpus.tokens == UNSPLIT), "right") - 1
    runs = np.bincount(rows, minlength=len(corpus))
    for row in np.flatnonzero(runs):
        terms = corpus.form_terms[corpus.tokens[corpus.starts[row] : corpus.starts[row + 1]]]
        runs[row] *= 3 * runs[row] > corpus.is_word[terms[terms >= 0]].sum()  # a run holds several words
    return runs > 0
