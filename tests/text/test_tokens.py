import random
from dataclasses import fields

import numpy as np
import pytest
from news import corpus_of, invented_words, story

from storygraph.errors import UsageError
from storygraph.model.corpus import MARKS
from storygraph.text.indexing import Indexer
from storygraph.text.languages import language
from storygraph.text.search import search
from storygraph.text.tokens import untagged_title


def forms(text, name="english"):
    corpus = corpus_of([story("a", text=text)], name=name)
    return [corpus.forms[token] for token in corpus.tokens if token >= MARKS]


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("The U.S. paid $1,200.50 to O'Brien’s firm.", "english", ["U.S.", "paid", "1,200.50", "O'Brien", "firm"]),
        ("3 hurt—“badly”—in a pile-up|#crash", "english", ["3", "hurt", "badly", "pile", "crash"]),
        ("earth\u00adquake in Zu\u0308rich\x00ﬁre", "english", ["earthquake", "Zürich", "fire"]),
        ("Die Brücke und der Fluss", "german", ["Brücke", "Fluss"]),
        ("Землетрясение в Эквадоре", "ru", ["Землетрясение", "Эквадоре"]),
        ("दिल्ली में भूकंप।", "hindi", ["दिल्ली", "भूकंप"]),
        ("the 서울 지진", "none", ["the", "서울", "지진"]),
    ],
)
def test_words_are_cut_as_a_reader_would(text, name, expected):
    assert forms(text, name) == expected


def test_spellings_share_a_term_and_people_see_a_real_word():
    corpus = corpus_of(
        [story("a", "EARTHQUAKES", "earthquakes Earthquake Peña Peña Pena US U.S. U.S. 1,000 1000 1000")]
    )
    assert corpus.words == ["earthquakes", "Peña", "U.S.", "1000"]
    assert corpus.is_word.tolist() == [True, True, True, False]


@pytest.mark.parametrize(
    ("title", "source", "expected"),
    [
        ("Bridge shut - The Daily Pier", "Daily Pier", "Bridge shut"),
        ("Bridge shut by floods | Pier", None, "Bridge shut by floods"),
        ("Oil falls - traders", "Daily Pier", "Oil falls - traders"),
    ],
)
def test_only_an_outlets_tag_leaves_a_title(title, source, expected):
    assert untagged_title(story("a", title, source=source)) == expected


def test_an_unknown_language_lists_the_known_ones():
    with pytest.raises(UsageError, match="german"):
        language("klingon")


@pytest.mark.parametrize("seed", range(10))
def test_a_corpus_depends_only_on_which_stories_it_holds(seed):
    rng = random.Random(seed)
    words = invented_words(rng, 60)
    texts = [" ".join(rng.choices(words, k=rng.randint(0, 50))) for _ in range(12)]
    stories = [story(f"s{at}", "", rng.choice(texts), rng.choice([None, 0, 1, 9])) for at in range(25)]
    expected = corpus_of(stories)

    strays = [story("gone", text="stray words", day=0), story("s3", text="an older wording", day=5)]
    shuffled = rng.sample(stories, len(stories))
    indexer = Indexer(corpus_of(strays, shuffled[:10], shuffled[10:]), language("english"))
    indexer.drop(["gone"])
    found = indexer.finish()
    for field in fields(expected):
        np.testing.assert_array_equal(getattr(found, field.name), getattr(expected, field.name), field.name)
    order = sorted(stories, key=lambda s: (s.published is None, s.published or 0, s.id))
    assert found.ids == [s.id for s in order]


def test_search_puts_titles_first_and_knows_what_is_missing():
    corpus = corpus_of(
        [
            story("a", "Markets", "Oil prices rose after the earthquake in Ecuador."),
            story("b", "Earthquakes hit Ecuador", "A pipeline broke."),
            story("c", "Ecuador votes", "Polls opened."),
            story("d", "Football", "A draw."),
        ]
    )
    found = search(corpus, "ecuador earthquake", language("english"))
    assert [corpus.ids[row] for row in found.rows] == ["b", "a", "c"]
    assert found.coverage[:2].tolist() == [1, 1]
    assert 0 < found.coverage[2] < 0.5
    for query in ("", "the", "volcano", '" OR *'):
        assert not len(search(corpus, query, language("english")).rows)
