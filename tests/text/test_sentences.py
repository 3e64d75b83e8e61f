import random

import pytest

from storygraph.text.sentences import MOST_WORDS, best_sentence, lead_sentence, sentences

LEAD = "Sen. Ada Quill of the U.S. Senate resigned on Tuesday after an inquiry into the Port Vell harbour contracts."
NEXT = "The inquiry had lasted for eleven months and heard more than forty witnesses in all."


@pytest.mark.parametrize(
    "before",
    [
        "",
        "PORT VELL, Calif. — ",
        "Port Vell (Courier) -- ",
        "PORT VELL, May 7 (Courier) - ",
        "Ada Quill waves to a crowd in Port Vell, May 2, 2024. COURIER/Jo Bloom PORT VELL, May 7 (Courier) - ",
        "By Jo Bloom\n\n7 hours ago\n\n",
        "Quill Resigns Over Harbour Contracts\n\nEnlarge this image toggle caption Jo Bloom/Courier\n\n",
        "“I am done here and I will not be back,” she said.\n\n",
        "She had held on for a year, and few of her friends expected her to go.\n\n",
        "On Wednesday the inquiry published its whole report, which ran to 900 pages.\n\n(Courier) - ",
        "Ada Quill is greeted by dockers at the gates of the harbour in Port Vell, May 2, 2024.\n\n",
        "Ada Quill, left, was cheered by dockers at the gates of the harbour in Port Vell last week.\n\n",
    ],
)
def test_the_lead_is_found_behind_what_comes_before_it(before):
    assert best_sentence(f"{before}{LEAD} {NEXT}") == LEAD


def test_a_lead_about_a_picture_is_no_caption():
    lead = "Harbour Watch released a video on Tuesday that showed the wall cracking a month before it fell."
    assert lead_sentence(f"By Jo Bloom\n\n{lead} {NEXT}") == lead


def test_stops_that_are_doubled_or_lack_a_space():
    assert list(sentences("She left the U.S..")) == ["She left the U.S."]
    assert list(sentences("The wall fell.The port shut.")) == ["The wall fell.", "The port shut."]


def test_wrapped_lines_are_joined_and_other_lines_are_not():
    assert list(sentences("The harbour wall fell on\nTuesday, police said.\n    Nobody was hurt.")) == [
        "The harbour wall fell on Tuesday, police said.",
        "Nobody was hurt.",
    ]
    assert list(sentences(f"Quill resigns\n{LEAD}")) == ["Quill resigns", LEAD]


def test_other_languages():
    assert len(list(sentences("Die Mauer fiel am 9. November. Niemand wurde verletzt.", "german"))) == 2
    assert list(sentences("港口的墙倒了。没有人受伤。", "chinese")) == ["港口的墙倒了。", "没有人受伤。"]


def test_worth_can_prefer_a_later_sentence():
    assert best_sentence(f"{LEAD} {NEXT}", worth=lambda sentence: "witnesses" in sentence) == NEXT


def test_any_text_is_quoted_exactly_and_briefly():
    rng = random.Random(1)
    pieces = [*LEAD.split(), "\n", "\n\n", "“", "”", "(Courier)", "--", "VELL —", "?", "。", "x" * 600, "\xa0"]
    for _ in range(300):
        text = " ".join(rng.choices(pieces, k=rng.randrange(150)))
        quoted = best_sentence(text)
        assert quoted.removesuffix("…") in " ".join(text.split())
        assert len(quoted.split()) <= MOST_WORDS
