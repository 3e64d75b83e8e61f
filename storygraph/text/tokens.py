"""Stories to streams of forms: every word as it is written, and the punctuation between words.

Texts are first cut into chunks at spaces by array operations, which are fast. The slower, Unicode-aware rules then
run once per distinct chunk instead of once per word.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from io import BytesIO
from itertools import chain, compress, count
from operator import itemgetter

import numpy as np

from storygraph.model.arrays import distinct, hashes, offsets, spans
from storygraph.model.corpus import TITLE_END, Shape
from storygraph.model.story import Story
from storygraph.text.chunks import number_chunks
from storygraph.text.furniture import without_furniture
from storygraph.text.languages import Language
from storygraph.threads import in_parallel

MARK_FORMS = [".", "¶", "?"]  # in the order of SENTENCE_END, TITLE_END, QUESTION_END
NO_TERM = 0  # the term key of marks, punctuation and function words
LONGEST_WORD = 64
BYTES_AT_ONCE = 1 << 20
NEIGHBOURS = 3  # tokens on each side that show whether a word in capitals is an acronym or part of a shouted line

_BREAK = b"\xff"  # after each title and each text. UTF-8 never holds this byte, so no story can
_CHUNK_END = -1
PUNCTUATION = ",:;\"'()–$%&/-"
_SPELLINGS = {  # what a character is read as, and the characters that are read so
    "'": "‘’ʼ`",
    '"': "“”„«»「」『』《》",
    "(": "[<【",
    ")": "]>】",
    "-": "‐‑",
    "–": "—―|•",
    "$": "€£¥₹",
    ".": "!",
    ". ": "。।۔።։။។",
    "? ": "؟",
    ", ": "、،",
    " ": "\u200b",
    "¶": _BREAK.decode(errors="surrogateescape"),
}
_READ_AS = {character: plain for plain, characters in _SPELLINGS.items() for character in characters}
_READ_AS |= {character: character for character in PUNCTUATION + ".?\n"}
# Thai, Lao, Tibetan, Burmese, Khmer, kana and Chinese characters
_UNSPACED = "[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff]"
_NO_SPACES = re.compile(f"{_UNSPACED}+")
_FIRST_IDEOGRAPH, _LAST_IDEOGRAPH = "\u3400", "\u9fff"
_KANA_ENDING = re.compile("[\u3040-\u309f]{1,2}")  # Japanese particles and inflections
_CONTRACTION = re.compile("'(?:[Tt]$|(?<!.'))")  # "won't", and a form that is only the "'ll"
_NUMBER_COMMA, _WORD_DOT = re.compile(r",(?=\d)"), re.compile(r"\.(?!\d)")
_DASH = re.compile(r"-(?:-+|(?<![^\n]-)(?=\n))")  # several hyphens, or one that stands alone
_TAG_SIGN = re.compile(r"[-|–—]\s")
_TAG = re.compile(r"^(.+)\s([-|–—])\s([^|–—]{2,40})$")


class Tokeniser:
    """Numbers forms as it meets them, after the marks."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self._numbers = defaultdict(count(len(MARK_FORMS)).__next__, zip(MARK_FORMS, count()))

    @property
    def forms(self) -> list[str]:
        return list(self._numbers)

    def __call__(self, stories: Iterable[Story]) -> tuple[np.ndarray, np.ndarray]:
        """Each story's number of tokens, and all the tokens end to end."""
        return self._stream(chain.from_iterable((untagged_title(s), without_furniture(s.text)) for s in stories))

    def split(self, text: str) -> list[str]:
        """The forms of one short text, such as a query, from which nothing is left out."""
        _, tokens = self._stream(["", text])
        forms = self.forms
        return [forms[token] for token in tokens[1:].tolist()]

    def _stream(self, texts: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
        """Titles and texts come in turn."""
        lines, chunks = number_chunks(_joined(texts))
        widths, forms = self._forms_of(lines)
        starts = offsets(widths)
        tokens = np.concatenate(
            in_parallel(lambda some: forms.take(spans(starts.take(some), widths.take(some))), chunks)
        )
        self._lower_shouted(tokens)
        story_ends = np.flatnonzero(tokens == TITLE_END)[1::2]
        return np.diff(story_ends, prepend=-1) - 1, np.delete(tokens, story_ends)

    def _forms_of(self, chunks: bytes) -> tuple[np.ndarray, np.ndarray]:
        """How many forms each line holds, and those forms end to end."""
        lines, numbered = BytesIO(chunks), [np.empty(0, np.int32)]
        self._numbers["\n"] = _CHUNK_END
        while some := lines.read(BYTES_AT_ONCE) + lines.readline():
            found = _form_pattern(self.language.abbreviations).findall(_normalised(some))
            numbered.append(np.fromiter(map(self._numbers.__getitem__, found), np.int32, len(found)))
        del self._numbers["\n"]
        forms = np.concatenate(numbered)
        return np.diff(np.flatnonzero(forms == _CHUNK_END), prepend=-1) - 1, forms[forms != _CHUNK_END]

    def _lower_shouted(self, tokens: np.ndarray) -> None:
        """A function word keeps its capitals, and so is a term ("WHO"), only where the words around it have none."""
        lowered = np.full(len(self._numbers), -1, np.int32)
        for form in sorted(filter(self._numbers.__contains__, _shoutable(self.language))):
            lowered[self._numbers[form]] = self._numbers[_lower(form)]
        if not len(places := np.flatnonzero((lowered >= 0)[tokens])):
            return
        steps = np.outer([-1, 1], np.arange(1, NEIGHBOURS + 1))
        neighbours = tokens[(places[:, None, None] + steps).clip(-1, len(tokens) - 1)]
        inside = np.logical_and.accumulate(neighbours != TITLE_END, axis=2)  # that is also the last token
        used, forms = distinct(neighbours.ravel()), self.forms
        loudness = np.zeros(len(forms), np.int8)
        loudness[used] = [_loudness(forms[form]) for form in used.tolist()]
        shouted = places[(inside * loudness[neighbours]).sum(axis=(1, 2)) > 0]
        tokens[shouted] = lowered[tokens[shouted]]


def _loudness(form: str) -> int:
    """One word in capitals outweighs one without."""
    return -1 if form.islower() or form.istitle() else 2 * form.isupper()


def _joined(texts: Iterable[str]) -> Iterator[bytes]:
    """The texts in a few long runs, with a break after each text and a full stop after each paragraph."""

    def run(parts: list[bytes]) -> bytes:
        return b" . ".join((b" %b " % _BREAK).join([*parts, b""]).split(b"\n\n"))

    parts, size = [], 0
    for text in texts:
        parts.append(text.encode(errors="replace"))
        if (size := size + len(parts[-1])) > BYTES_AT_ONCE:
            yield run(parts)
            parts, size = [], 0
    yield run(parts)


def _normalised(chunks: bytes) -> str:
    """With each character as it is read, and spaces between words in every script."""
    text = unicodedata.normalize("NFKC", chunks.decode(errors="surrogateescape"))
    characters = map(chr, distinct(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<i4")).tolist())
    return _NO_SPACES.sub(_spaced, _DASH.sub("–", text.translate({ord(c): _plain(c) for c in characters})))


@cache
def _shoutable(language: Language) -> frozenset[str]:
    return frozenset(map(str.upper, language.function_words)) - language.function_words - language.acronyms


@cache
def _form_pattern(abbreviations: tuple[str, ...]) -> re.Pattern[str]:
    letter = rf"[^\s.?¶{PUNCTUATION}]"
    forms = [
        rf"\n|{letter}++(?=\n)",  # most chunks are one plain word
        r"\d++(?:[.,]\d+)+",  # 1,200.50
        r"(?:[A-Za-z]\.){2,}|[A-Z]\.(?=\n)",  # U.S., and the initial in John F. Kennedy
        *([rf"(?:{'|'.join(abbreviations)})\."] if abbreviations else []),
        rf"[A-Za-z]{{1,3}}&[A-Za-z]{{1,2}}(?!{letter})",  # AT&T
        rf"[Oo]'{letter}{{3,}}|[A-Za-z]+[Nn]'[Tt]\b",  # O'Rourke, won't
        r"[\u0400-\u04ff]+'[\u0400-\u04ff]+",  # the apostrophe is a letter in Ukrainian and Belarusian
        rf"(?<={letter})'(?i:s|d|m|ll|re|ve)\b",
        rf"{letter}+",
        r"""[.?](?=["')]*\s)""",
        rf"(?<={letter})-(?={letter})|[¶{PUNCTUATION.removesuffix('-')}]",
    ]
    return re.compile("|".join(forms))


def _plain(character: str) -> str:
    """Letters, digits and combining marks of any script stay; invisible characters go; the rest separate words."""
    if character in _READ_AS:
        return _READ_AS[character]
    kind = unicodedata.category(character)
    if kind == "Nd":
        return str(unicodedata.digit(character))
    return character if kind[0] in "LNM" else "" if kind == "Cf" else " "


def _spaced(run: re.Match[str]) -> str:
    """A run of a script that has no spaces, cut into words by ICU's dictionaries."""
    from icu4py.breakers import WordBreaker

    text = run[0].replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")  # NFKC split the vowel "am"
    return f" {' '.join(WordBreaker(text, 'und'))} "


def closed_up(text: str) -> str:
    """Forms that were joined by spaces, without the spaces that their script does not use."""
    return text if text.isascii() else re.sub(f"(?<={_UNSPACED}) (?={_UNSPACED})", "", text)


def untagged_title(story: Story) -> str:
    """The title without a trailing "| Outlet", or a " - Outlet" that names the story's own source."""
    if not (_TAG_SIGN.search(story.title) and (found := _TAG.match(story.title[:500]))):
        return story.title
    title, separator, tag = found.groups()
    tag, origin = (re.sub(r"^the\b|\W", "", text.lower()) for text in (tag, f"{story.source or ''} {_host(story)}"))
    return title if (separator == "|" and len(title) > len(tag)) or (len(tag) > 1 and tag in origin) else story.title


def _host(story: Story) -> str:
    return (story.url or "").partition("//")[2].partition("/")[0]


def term_keys(forms: Sequence[str], language: Language) -> np.ndarray:
    """The hash of each form's stem, or NO_TERM."""
    words = plain_words(forms)
    sizes = np.fromiter(map(len, words), np.int32, len(forms))
    kept = sizes <= LONGEST_WORD
    doubtful = (sizes <= 2) | _each(language.function_words.__contains__, words)
    for at in np.flatnonzero(doubtful | _each(_CONTRACTION.search, forms)).tolist():
        kept[at] = _has_term(forms[at], words[at], language)
    keys = np.full(len(forms), NO_TERM, np.uint64)
    keys[kept] = hashes(language.stem(list(compress(words, kept.tolist()))))
    return keys


def plain_words(forms: Sequence[str]) -> list[str]:
    """In lower case and without inner punctuation: "U.S." is "us", "1,000" is "1000", and "O'Neil" is "oneil"."""
    text = _WORD_DOT.sub("", _NUMBER_COMMA.sub("", _lower("\n".join(forms)))).replace("'", "")
    return text.split("\n")[: len(forms)]


def _has_term(form: str, word: str, language: Language) -> bool:
    if word in language.function_words:
        return form.isupper() and len(word) > 1
    if len(word) <= 1:
        return word.isdigit() or _FIRST_IDEOGRAPH <= word <= _LAST_IDEOGRAPH
    return not (_CONTRACTION.search(form) or _KANA_ENDING.fullmatch(word))


def _lower(text: str) -> str:
    return text.replace("İ", "i").lower()  # Turkish İ would keep its dot as a second character


def shapes(forms: Sequence[str]) -> np.ndarray:
    firsts, lasts = list(map(itemgetter(0), forms)), list(map(itemgetter(-1), forms))
    capital, number = _each(str.isupper, firsts), _each(str.isdigit, firsts) & _each(str.isdigit, lasts)
    tests = [capital & _each(str.isupper, forms), capital, number]
    return np.select(tests, [Shape.ALL_CAPITALS, Shape.CAPITALISED, Shape.NUMBER], Shape.LOWER_CASE).astype(np.uint8)


def _each(test: Callable[[str], object], forms: Sequence[str]) -> np.ndarray:
    return np.fromiter(map(test, forms), bool, len(forms))
