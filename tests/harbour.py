"""An invented archive whose turning points are known: one affair, told by four papers, among unrelated news."""

import random
from datetime import date, timedelta

from news import invented_words

PAPERS = ["Vell Courier", "Harbour Times", "Coast Herald", "Evening Tide"]
BACKGROUND = (
    "The Port Vell harbour wall was built by Brannock Marine for the Vell Harbour Trust. "
    "The harbour wall protected the Port Vell fishing fleet, and Ada Quill had championed Brannock Marine."
)
# Each is a day, a headline and what happened.
TURNS = [
    (
        date(2024, 3, 4),
        "Port Vell harbour wall collapses in gale",
        "The Port Vell harbour wall collapsed in a gale on {}, sinking nine trawlers and flooding the fish market",
    ),
    (
        date(2024, 3, 13),
        "Inquiry finds cheap concrete in Port Vell harbour wall",
        "An inquiry ruled on {} that Brannock Marine poured cheap concrete and forged the laboratory certificates",
    ),
    (
        date(2024, 3, 21),
        "Police arrest Brannock Marine director over harbour wall",
        "Detectives arrested Osric Brannock, the director of Brannock Marine, on {} on suspicion of bribery",
    ),
    (
        date(2024, 4, 2),
        "Mayor Ada Quill resigns over Port Vell harbour wall",
        "Mayor Ada Quill resigned on {} after councillors published her letters about a holiday villa",
    ),
]
ENDINGS = ["officials said", "witnesses said", "a spokesman confirmed", "according to a statement"]


def harbour_archive():
    """Ids say what a story is: "turn2-0" is the first paper's report of the third turn."""
    rng, rows = random.Random(1), []

    def add(story_id, day, hour, title, text, paper=0):
        published = f"{day}T{hour:02}:00:00Z"
        rows.append({"id": story_id, "published": published, "title": title, "text": text, "source": PAPERS[paper]})

    def filler():
        return " ".join(f"Officials inspected {' '.join(invented_words(rng, 5))}." for _ in range(4))

    for turn, (day, title, lead) in enumerate(TURNS):
        for paper, ending in enumerate(ENDINGS):
            caption = "Boats lie at anchor in Port Vell, March 1, 2024.\n\n" * (paper % 2)
            text = f"{caption}PORT VELL (Wire) - {lead.format(day.strftime('%A'))}, {ending}. {BACKGROUND} {filler()}"
            # The second turn came too late for that day's papers.
            add(f"turn{turn}-{paper}", day + timedelta(turn == 1), 9 + paper, title, text, paper)
    column = (
        "Why should we trust them? I think you know what our harbour wall tells us, and my view is that we must act."
    )
    add("column", date(2024, 3, 8), 9, "Opinion: What does our harbour wall tell us?", f"{column} {BACKGROUND}")
    preview = "Councillors will meet next week and are expected to discuss the Port Vell harbour wall."
    add("preview", date(2024, 3, 27), 9, "Council to discuss Port Vell harbour wall", f"{preview} {BACKGROUND}")
    for number in range(60):
        day, words = date(2024, 3, 1) + timedelta(number // 2), invented_words(rng, 8)
        lead = f"The {words[0]} society opened a {' '.join(words[1:])} hall on {day.strftime('%A')}, its chairman said."
        add(f"other{number}", day, 15, " ".join(words[:4]).capitalize(), f"{lead} {filler()}", number % 4)
    return rows
