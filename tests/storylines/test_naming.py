import re

import pytest

from storygraph.storylines.naming import Word, name


def named(leads, key_words, language="english"):
    """`key_words` has a weight for each word that has a term, in lower case."""
    terms = {word: term for term, word in enumerate(key_words)}
    stories = [
        [Word(w, (terms[w.lower()],) if w.lower() in terms else (), True) for w in re.findall(r"[\w-]+|\S", lead)]
        for lead in leads
    ]
    return name(stories, {terms[word]: weight for word, weight in key_words.items() if weight}, language)


@pytest.mark.parametrize(
    ("leads", "key_words", "expected"),
    [
        (
            ["Anger grows at the salt tax.", "They march on the salt tax.", "Will the salt tax go? Anger remains."],
            {"salt": 1, "tax": 0.8, "anger": 0.3},
            "Salt tax",
        ),
        (
            ["Quellon Inc rejects a takeover.", "The takeover of Quellon Inc is off.", "Quellon Inc said so."],
            {"quellon": 1, "inc": 0.5, "takeover": 0, "rejects": 0.3},
            "Quellon takeover",
        ),
        (
            ["On Monday Minister Oru faced a trial.", "The trial of Minister Oru began on Monday."],
            {"minister": 1, "monday": 0.9, "oru": 0.6, "trial": 0.4},
            "Oru trial",
        ),
        (
            ["The Bank of Tarn collapse spreads.", "After the Bank of Tarn collapse, a run."],
            {"bank": 0.7, "tarn": 1, "collapse": 0.4},
            "Bank of Tarn collapse",
        ),
        (
            ["In Veldor the Veldorian rebels advance.", "Veldor says the Veldorian rebels are beaten."],
            {"veldor": 1, "veldorian": 0.9, "rebels": 0.5},
            "Veldorian rebels",
        ),
    ],
)
def test_a_name_is_a_slug_of_the_stories_own_words(leads, key_words, expected):
    assert named(leads, key_words) == expected


def test_a_language_without_cues_still_gets_a_name():
    leads = ["Mgomo wa walimu Kisumu unaendelea.", "Mgomo wa walimu Kisumu umeisha."]
    assert named(leads, {"walimu": 1, "kisumu": 0.9}, "swahili") == "Kisumu walimu"


def test_stories_that_open_with_no_key_word_give_no_name():
    assert named(["Nothing to see."], {"salt": 1}) == ""
