import random
from collections import Counter

import numpy as np
import pytest
from news import corpus_of, invented_words, story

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


@pytest.mark.parametrize(
    ("first", "second", "is_copy"),
    [
        (("Bridge shut", ARTICLE), ("Bridge shut - Pier Post", ARTICLE + " Reporting by staff.", 30), True),
        (("Bridge shut", ARTICLE), ("Ferries carry commuters as Orrin bridge cracks", ARTICLE), True),
        (("Bridge shut", ARTICLE), ("Bridge shut", ARTICLE[:200] + " " + COOKIES), False),
        ((HEADLINES[1], COOKIES), (HEADLINES[2], COOKIES), False),
        (("Crown rises", ""), ("CROWN RISES!", ""), True),
        (("Crown closes up", ""), ("Crown closes down", ""), False),
        (("Bank sets overnight rate", ""), ("Bank sets overnight rate", "", 7), False),
        (("", ""), ("", ""), False),
    ],
)
def test_what_counts_as_a_copy(first, second, is_copy):
    assert corpus_of([story("a", *first), story("b", *second)]).copy_of.tolist() == [-1, 0 if is_copy else -1]


@pytest.mark.parametrize("seed", range(5))
def test_copies_are_those_that_brute_force_finds(seed):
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


def test_a_sentence_quoted_in_two_reports_of_one_event_is_kept():
    quote = "Nobody could have stopped water rising that quickly, the mayor recalled."
    corpus = corpus_of(
        [story("a", "Flood shuts Orrin bridge", quote + " Piers cracked."), story("b", "Orrin bridge closed", quote)]
    )
    counts, _ = count_terms(corpus, np.arange(2), causal=False)
    assert counts.toarray()[:, corpus.words.index("mayor")].tolist() == [1, 1]


@pytest.mark.parametrize("seed", range(5))
def test_counts_match_a_counter(seed):
    rng = random.Random(seed)
    words = invented_words(rng, 30)
    texts = [rng.choices(words, k=rng.randint(0, 40)) for _ in range(10)]
    corpus = corpus_of([story(str(at), text=" ".join(text)) for at, text in enumerate(texts)])
    counts, _ = count_terms(corpus, np.arange(10), causal=False)
    for text, row in zip(texts, counts.toarray()):
        assert {word: count for word, count in zip(corpus.words, row) if count} == Counter(text)


def test_emphasis_knows_titles_and_names():
    corpus = corpus_of([story("a", "Bridge Shut", "Orrin bridge closed. Ferries run, and more ferries reach Orrin.")])
    emphasis = dict(zip(corpus.words, count_terms(corpus, np.arange(1), causal=False)[1].data))
    assert [word for word, value in emphasis.items() if value & NAME] == ["Orrin"]
    assert [word for word, value in emphasis.items() if not value & PLACE] == ["bridge", "Shut"]
