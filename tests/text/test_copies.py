import random
from collections import Counter
from contextlib import ExitStack
from datetime import date, timedelta

import numpy as np
import pytest

from storygraph.model.analysis import NAME, PLACE
from storygraph.text.counting import count_terms

ARTICLE = (
    "Floodwater closed the Orrin bridge on Tuesday after engineers found cracks in two piers. The council expects "
    "repairs to take four months and cost nine million crowns. Ferries will carry commuters over the river, "
    "leaving each half hour from the old coal wharf. Shopkeepers near the crossing fear losing half their trade "
    "before summer, and schools have moved their opening hours."
)
COOKIES = (
    "We use cookies and similar technologies to personalise content, measure audiences and deliver advertising. By "
    "pressing accept you consent to partners storing identifiers on your device, processing browsing history, precise "
    "location and purchase records. Manage preferences or withdraw consent anytime through the privacy page linked "
    "beneath each page, where vendors, purposes and retention periods appear."
)
HEADLINES = [
    "Bridge shut by flood",
    "Striker joins Rovers",
    "Bakery wins prize",
    "Tax vote delayed",
    "Comet seen at dawn",
]


def story(story_id, title="", text="", day=0, **others):
    return {"id": story_id, "title": title, "text": text, "date": date(2024, 1, 1) + timedelta(days=day), **others}


def invented_words(rng, count):
    return ["".join(rng.choices("bdfgkmptvz", k=3) + rng.choices("aou", k=2)) + "x" for _ in range(count)]


@pytest.fixture
def corpus_of(graph):
    with ExitStack() as reads:

        def load(rows):
            graph.ingest(rows, language="english")
            snapshot = reads.enter_context(graph.reading())
            return snapshot.window(snapshot.all_stories(), tokens=True).corpus

        yield load


@pytest.mark.parametrize(
    ("first", "second", "is_copy"),
    [
        (("Bridge shut", ARTICLE), ("Bridge shut - Pier Post", ARTICLE + " Reporting by staff.", 5), True),
        (("Bridge shut", ARTICLE), ("Bridge shut", ARTICLE, 30), False),
        (("Bridge shut", ARTICLE), ("A town cut in two", ARTICLE), True),
        (("Bridge shut", ARTICLE), ("Bridge shut", ARTICLE.replace("Orrin", "Tolby")), False),
        (("Bridge shut", ARTICLE.replace("nine", "9")), ("Bridge shut", ARTICLE.replace("nine", "14")), False),
        (("Orrin Ltd sued", f"Orrin {ARTICLE[40:]}"), ("Tolby Ltd sued", f"Tolby {ARTICLE[40:]}"), False),
        (("Bridge shut", f"LAKESIDE (Wire) - {ARTICLE}"), ("Bridge shut", f"By Ida Voss. {ARTICLE}"), True),
        (("Crown ends at -2.5%", ""), ("Crown ends at 2.5%", ""), False),
        (("Crown ends at 2.5", ""), ("Crown ends at 25", ""), False),
        (("Bridge shut", ARTICLE), ("Ferries carry commuters as Orrin bridge cracks", ARTICLE), True),
        (("Bridge shut", ARTICLE), ("Bridge shut", ARTICLE[:200] + " " + COOKIES), False),
        ((HEADLINES[1], COOKIES), (HEADLINES[2], COOKIES), False),
        (("Crown rises", ""), ("CROWN RISES!", ""), True),
        (("Crown closes up", ""), ("Crown closes down", ""), False),
        (("Bank sets overnight rate", ""), ("Bank sets overnight rate", "", 7), False),
        (("", ""), ("", ""), False),
    ],
)
def test_what_counts_as_a_copy(corpus_of, first, second, is_copy):
    assert corpus_of([story("a", *first), story("b", *second)]).copy_of.tolist() == [-1, 0 if is_copy else -1]


@pytest.mark.parametrize("seed", range(5))
def test_copies_are_those_that_brute_force_finds(corpus_of, seed):
    rng = random.Random(seed)
    originals = [invented_words(rng, 120) for _ in range(15)]
    texts = [rng.choice(originals)[: rng.choice([60, 114, 120])] for _ in range(60)]
    runs = [set(zip(text, text[1:], text[2:])) for text in texts]
    expected = [next(j for j, other in enumerate(runs) if len(own & other) >= 0.75 * len(own | other)) for own in runs]
    copy_of = corpus_of([story(f"{at:02}", text=" ".join(text)) for at, text in enumerate(texts)]).copy_of
    assert [at if original < 0 else original for at, original in enumerate(copy_of)] == expected


@pytest.mark.parametrize("online", [False, True])
@pytest.mark.parametrize("scheme", ["blend", "tfidf"])
def test_a_cookie_notice_joins_nothing(graph, sample, online, scheme):
    rows = [
        {"id": f"c{at}", "title": title, "text": COOKIES, "published": "2024-03-01"}
        for at, title in enumerate(HEADLINES)
    ]
    graph.ingest(rows + sample[:30])
    graph.detect(online=online, scheme=scheme)
    found = [s for s in graph.stories() if s.id.startswith("c")]
    assert len({s.event for s in found}) == 5
    assert not any(s.copy_of for s in found)


def test_a_sentence_quoted_in_two_reports_of_one_event_is_kept(corpus_of):
    quote = "Nobody could have stopped water rising that quickly, the mayor recalled."
    corpus = corpus_of(
        [story("a", "Flood shuts Orrin bridge", quote + " Piers cracked."), story("b", "Orrin bridge closed", quote)]
    )
    counts, _ = count_terms(corpus, np.arange(2), causal=False)
    assert counts.toarray()[:, list(corpus.words).index("mayor")].tolist() == [1, 1]


@pytest.mark.parametrize(("outlets", "count"), [("ab", 1), ("aa", 0)])
def test_a_passage_that_two_outlets_share_is_not_boilerplate_but_one_outlets_footer_is(corpus_of, outlets, count):
    pairs = zip(HEADLINES[1:], outlets)
    corpus = corpus_of([story(title, title, f"{title} now. {ARTICLE[:90]}", source=outlet) for title, outlet in pairs])
    counts, _ = count_terms(corpus, np.arange(2), causal=False)
    assert counts.toarray()[:, list(corpus.words).index("engineers")].tolist() == [count, count]


def test_a_notice_that_recurs_daily_is_no_copy_of_one_from_weeks_before(corpus_of):
    copy_of = corpus_of([story(f"{day:02}", "Bank sets rate", day=day) for day in range(9)]).copy_of
    assert copy_of.tolist() == [-1, 0, 0, -1, 3, 3, -1, 6, 6]


@pytest.mark.parametrize("seed", range(5))
def test_counts_match_a_counter(corpus_of, seed):
    rng = random.Random(seed)
    words = invented_words(rng, 30)
    texts = [rng.choices(words, k=rng.randint(0, 40)) for _ in range(10)]
    corpus = corpus_of([story(str(at), text=" ".join(text)) for at, text in enumerate(texts)])
    counts, _ = count_terms(corpus, np.arange(10), causal=False)
    for text, row in zip(texts, counts.toarray()):
        assert {word: count for word, count in zip(corpus.words, row) if count} == Counter(text)


def test_emphasis_knows_titles_and_names(corpus_of):
    corpus = corpus_of([story("a", "Bridge Shut", "Orrin bridge closed. Ferries run, and more ferries reach Orrin.")])
    emphasis = dict(zip(corpus.words, count_terms(corpus, np.arange(1), causal=False)[1].data))
    assert [word for word, value in emphasis.items() if value & NAME] == ["Orrin"]
    assert [word for word, value in emphasis.items() if not value & PLACE] == ["bridge", "Shut"]
