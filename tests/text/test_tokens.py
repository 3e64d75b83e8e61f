import random
from collections import Counter

import numpy as np
import pytest

from storygraph.errors import UsageError
from storygraph.model.arrays import offsets
from storygraph.model.story import Story
from storygraph.text.chunks import number_chunks
from storygraph.text.languages import language
from storygraph.text.tokens import NO_TERM, Tokeniser, term_keys, untagged_title


def with_terms(text, name="english"):
    forms = Tokeniser(language(name)).split(text)
    return [form for form, key in zip(forms, term_keys(forms, language(name))) if key != NO_TERM]


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("The U.S. paid $1,200.50 to O'Brien’s firm.", "english", "U.S. paid 1,200.50 O'Brien firm"),
        ("3 hurt—“badly”—in a pile-up|#crash", "english", "3 hurt badly pile crash"),
        ("earth\u00adquake in Zu\u0308rich\x00ﬁre", "english", "earthquake Zürich fire"),
        ("Those who won't tell us say WHO and AT&T won", "english", "tell WHO AT&T won"),
        ("BANK TO BUY A FIRM IN THE US", "english", "BANK BUY FIRM US"),
        ("Die Brücke und der Fluss", "german", "Brücke Fluss"),
        ("L'état du droit et du travail", "fr", "état droit travail"),
        ("El estado del trabajo", "es", "estado trabajo"),
        ("Il lavoro dello Stato", "it", "lavoro Stato"),
        ("O estado do trabalho", "pt", "estado trabalho"),
        ("Brua er stengt", "no", "Brua stengt"),
        ("Землетрясение в Эквадоре", "ru", "Землетрясение Эквадоре"),
        ("Удар по об’єкту", "uk", "Удар об'єкту"),
        ("दिल्ली में भूकंप।", "hindi", "दिल्ली भूकंप"),
        ("مقتل ١٢ في الزلزال", "ar", "مقتل 12 الزلزال"),
        ("政府的经济政策。", "zh", "政府 经济 政策"),
        ("東京で地震があり", "ja", "東京 地震"),
        ("น้ำมันและรัฐบาล", "th", "น้ำมัน รัฐบาล"),
        ("Daraja la mto", "swahili", "Daraja la mto"),
        ("the 서울 지진", "none", "the 서울 지진"),
    ],
)
def test_words_are_cut_as_a_reader_would(text, name, expected):
    assert with_terms(text, name) == expected.split()


def test_function_words_and_punctuation_stay_in_the_stream():
    forms = Tokeniser(language("english")).split("Will Mr. J. Doe’s side-kick, “Al”, quit? No!")
    assert " ".join(forms) == 'Will Mr. J. Doe \'s side - kick , " Al " , quit ? No .'


@pytest.mark.parametrize(
    ("spellings", "name"),
    [
        ("EARTHQUAKES earthquake", "english"),
        ("Peña Pena", "english"),
        ("US U.S.", "english"),
        ("1,000 1000", "english"),
        ("O'Rourke o'rourke ORourke", "english"),
        ("État Etat états", "french"),
        ("İstanbul istanbul", "turkish"),
        ("지진이 지진은 지진", "korean"),
        ("повінь повіні", "ukrainian"),
    ],
)
def test_spellings_share_a_term(spellings, name):
    keys = set(term_keys(spellings.split(), language(name)).tolist())
    assert len(keys) == 1
    assert NO_TERM not in keys


def test_vietnamese_keeps_its_tones():
    assert len(set(term_keys(["bao", "báo", "bão"], language("vi")).tolist())) == 3


@pytest.mark.parametrize(
    ("title", "source", "expected"),
    [
        ("Bridge shut - The Daily Pier", "Daily Pier", "Bridge shut"),
        ("Bridge shut by floods | Pier", None, "Bridge shut by floods"),
        ("Oil falls - traders", "Daily Pier", "Oil falls - traders"),
    ],
)
def test_only_an_outlets_tag_leaves_a_title(title, source, expected):
    assert untagged_title(Story(title=title, source=source)) == expected


def test_an_unknown_language_gets_a_suggestion():
    with pytest.raises(UsageError, match="swedish"):
        language("swedisch")


@pytest.mark.parametrize("seed", range(10))
def test_chunks_are_those_that_split_gives(seed):
    rng = random.Random(seed)
    stem = bytes(rng.choices(range(33, 256), k=40))
    words = [stem[: rng.randint(0, 39)] + bytes([rng.randint(33, 255)]) for _ in range(rng.choice([0, 3, 3000]))]
    text = b"".join(rng.choice(words) + rng.choice([b" ", b"\n", b"  \t"]) for _ in range(3 * len(words)))
    lines, numbers = number_chunks(text.split(b"\n", rng.choice([0, 1, 5])))
    distinct = lines.splitlines()
    assert [distinct[number] for number in np.concatenate(numbers)] == text.split()
    assert all(count == 1 for chunk, count in Counter(distinct).items() if len(chunk) <= 32)


@pytest.mark.parametrize("seed", range(10))
def test_a_story_is_tokenised_alike_in_any_company(seed):
    rng = random.Random(seed)
    bits = ["WHO", "THE", "BANK", "flood", "Ann", "東京", "1,5", "U.S.", "'s", "\n\n", *"¶\xff\udcff?-\x00\u200bﷺ   "]
    stories = [Story("", *("".join(rng.choices(bits, k=rng.randint(0, 12))) for _ in "tt")) for _ in range(30)]

    def spelt(batch):
        tokenise = Tokeniser(language("english"))
        lengths, tokens = tokenise(batch)
        forms, ends = tokenise.forms, offsets(lengths)
        return [[forms[token] for token in tokens[ends[at] : ends[at + 1]]] for at in range(len(batch))]

    together = spelt(stories)
    assert together == [spelt([story])[0] for story in stories]
    assert all(forms.count("¶") == 1 for forms in together)
    assert spelt([]) == []
