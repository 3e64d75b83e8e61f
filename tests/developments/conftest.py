"""An invented archive: a takeover fought over one week, two resignations a year apart, and some filler."""

import shutil

import pytest

import storygraph

STORIES = [
    (
        "preview", "2023-03-05", "Wire", "Norvik expected to bid for Calder Ferries next week",
        "Shipping group Norvik will soon make a takeover bid for Calder Ferries, which could value the operator of the "
        "island routes at 400 million. The Calder board will meet tomorrow and is likely to resist if a bid comes.",
    ),
    (
        "bid", "2023-03-06", "Wire", "Norvik launches 400 million takeover bid for Calder Ferries",
        "Shipping group Norvik on Monday launched a 400 million takeover bid for Calder Ferries, the operator of the "
        "island routes. Norvik said it offered cash and had lined up lenders. Calder shares jumped, traders said.",
    ),
    (
        "bid-2", "2023-03-06", "Courier", "Norvik bids 400 million for Calder Ferries",
        "Norvik launched a takeover bid worth 400 million for island operator Calder Ferries on Monday. A spokesman "
        "for the shipping group said lenders had backed the cash offer, which surprised the Calder board.",
    ),
    (
        "bid-3", "2023-03-06", "Herald", "Calder Ferries gets 400 million takeover bid from Norvik",
        "Calder Ferries received a 400 million takeover bid from Norvik on Monday, the shipping group announced. "
        "Islanders reacted warily to the cash offer for their routes, officials said.",
    ),
    (
        "column", "2023-03-07", "Herald", "Why the Norvik bid for Calder Ferries is bad for us all",
        "I think we should be honest: the Norvik takeover bid is simply wrong for Calder Ferries. Do you believe "
        "a shipping group cares about our island routes? Of course it doesn't, and 400 million is nothing to them.",
    ),
    (
        "refusal", "2023-03-08", "Wire", "Calder Ferries board rejects Norvik bid as inadequate",
        "The board of Calder Ferries on Wednesday unanimously rejected the Norvik takeover bid as inadequate. They "
        "said the 400 million offer from the shipping group undervalued the island routes and urged investors to wait.",
    ),
    (
        "refusal-2", "2023-03-08", "Courier", "Calder directors unanimously reject inadequate Norvik offer",
        "Directors of Calder Ferries unanimously rejected a takeover bid by Norvik on Wednesday as inadequate. "
        "The board said the shipping group's 400 million undervalued the operator of the island routes.",
    ),
    (
        "quits-2023", "2023-06-13", "Wire", "Transport minister Okafor resigns over bridge contract",
        "Transport minister Ada Okafor resigned on Tuesday after auditors faulted a bridge contract, her office said.",
    ),
    (
        "quits-2024", "2024-09-19", "Wire", "Transport minister Lindqvist resigns over rail delays",
        "Transport minister Per Lindqvist resigned on Thursday after a summer of rail delays, his office said.",
    ),
    (
        "table", "2023-04-03", "Wire", "Cattle auction prices",
        "Steers 212.5 vs 209.0 Heifers 198.0 vs 201.5 Calves 305.2 vs 299.8 Lambs 121.4 vs 119.0 Ewes 64.0 vs 61.5",
    ),
    (
        "musing", "2023-05-02", "Herald", "What my allotment teaches us about patience",
        "I am not a good gardener, and perhaps you aren't either. But we should really grow leeks. They are slow, yes, "
        "and nothing is ever certain. Isn't that just what our hurried lives are missing?",
    ),
]  # fmt: skip


@pytest.fixture(scope="session")
def rows():
    return [dict(zip(("id", "published", "source", "title", "text"), story)) for story in STORIES]


@pytest.fixture(scope="session")
def _analysed_takeover(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("takeover") / "takeover.db"
    with storygraph.open(path) as opened:
        opened.ingest(rows)
        opened.detect(threshold=0.95)  # lenient, so that the whole takeover is one event
    return path


@pytest.fixture
def takeover_db(_analysed_takeover, tmp_path):
    return str(shutil.copy(_analysed_takeover, tmp_path / "takeover.db"))


@pytest.fixture
def takeover(takeover_db):
    with storygraph.open(takeover_db) as opened:
        yield opened
