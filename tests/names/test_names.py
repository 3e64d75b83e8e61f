import json
import random
from pathlib import Path

import pytest

import storygraph
from storygraph.errors import NotFound
from storygraph.store.names import story_names
from storygraph.workspace.finding import names


def analysed(graph, *rows, **options):
    """Each story's names, and whether it is about each."""
    rows = [row if isinstance(row, dict) else {"title": "a report", "text": row} for row in rows]
    known = len(graph.stories()) if Path(graph.session.store.address).exists() else 0
    rows = [{"id": f"s{known + at:03}", **row} for at, row in enumerate(rows)]
    graph.ingest(rows, **options)
    graph.detect()
    with graph.reading() as snapshot:
        return [story_names(snapshot, number) for number in snapshot.numbers_of(row["id"] for row in rows)]


def listed(graph, words=""):
    with graph.reading() as snapshot:
        return names.names(snapshot, words)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Aides met Tara Reade on Monday, and Reade told us more.", "Tara Reade"),
        ("Voters heard Senate Majority Leader Ann Velmore and Sen. Bo Tarn speak.", "Senate|Ann Velmore|Bo Tarn"),
        ("They met Secretary of State John F. Tarn of Ohio on March 3.", "John F. Tarn|Ohio"),
        ("Rates rose at the Bank of Velmora, said Ursula von der Tarn.", "Bank of Velmora|Ursula von der Tarn"),
        ("Tarnco Inc <TRC> said it sued AT&T, eBay and Marks & Velmore.", "Tarnco|AT&T|eBay|Marks & Velmore"),
        ("Loans from the Island Money Fund (IMF) came, so the IMF waited.", "Island Money Fund"),
        ("Both American and West German firms told the Committee about the WHO plan.", "WHO"),
        ("VELMORA (Reuters) - Ferries stopped, Ann Tarn told Reuters.", "Ann Tarn"),
        ("By Bo Quill\n\nFerries stopped in Velmora. Reporting by Al Pen; editing ended.", "Velmora"),
        ("Ferries stopped in Velmora. Also Bo Quill contributed reporting.", "Velmora"),
        ("Yesterday Tarn quit. Friends of the clerk saw Tarn leave yesterday, as yesterday ended.", "Tarn"),
        ("nothing here has a capital", ""),
    ],
)
def test_what_is_a_name(graph, text, expected):
    assert "|".join(analysed(graph, text)[0]) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "de",
            "Am Montag hat die Polizei in Velmora den Hafen gesperrt, sagte Kanzler Olaf Tarn.",
            "Velmora|Olaf Tarn",
        ),
        ("fr", "Le port est fermé, selon Mme Anne Tarn, qui vit à Saint-Velmore.", "Anne Tarn|Saint-Velmore"),
        ("ru", "Порт закрыл Иван Тарнов. Жители спросили Тарнова о сроках.", "Иван Тарнов"),
        ("sw", "Daraja limefungwa mjini Velmora jana.", "Velmora"),
    ],
)
def test_other_languages(graph, language, text, expected):
    assert "|".join(analysed(graph, {"title": "x", "text": text}, language=language)[0]) == expected


def test_an_outlet_is_no_name_in_its_own_stories(graph):
    row = {"title": "a report", "text": "The clerk told the Daily Pier that ferries stopped."}
    own, other = analysed(graph, row | {"source": "The Daily Pier"}, row | {"source": "Gazette", "title": "another"})
    assert (own, other) == ({}, {"Daily Pier": False})


def test_about_is_kept_apart_from_mentions(graph):
    text = "The lawyer Rudy Tarn sued the port of Velmora on behalf of Ann Quill."
    plain, loud, bare = analysed(
        graph,
        {"title": "Tarn Sues Port Over Late Ferries", "text": text},
        {"title": "QUILL LOSES CASE", "text": f"A court ruled. {text}"},
        {"title": "RUDY TARN TO APPEAL", "text": ""},
    )
    assert plain == {"Rudy Tarn": True, "Velmora": False, "Ann Quill": False}
    assert loud == {"Ann Quill": True, "Rudy Tarn": False, "Velmora": False}
    assert bare == {"Rudy Tarn": True}


def test_spellings_meet_in_one_name_and_relatives_stay_apart(graph):
    analysed(
        graph,
        "A court heard Rudy Tarn, and then Tarn left.",
        "A clerk saw Rudolph W. Tarn, and so Tarn waved.",
        "Ferries waited for Rudy Tarn until Tarn came.",
        "Nobody saw Michelle Tarn at the harbour.",
    )
    rudy, michelle = listed(graph, "tarn")
    assert (rudy.text, rudy.mentions, michelle.text) == ("Rudy Tarn", 3, "Michelle Tarn")
    assert set(rudy.spellings) == {"Rudy Tarn", "Tarn", "Rudolph W. Tarn"}
    with graph.reading() as snapshot:
        assert names.name(snapshot, "TARN") == names.name(snapshot, "rudolph") == rudy
        with pytest.raises(NotFound, match="Rudy Tarn"):
            names.name(snapshot, "Zed Tarn")


def test_a_later_story_is_read_by_what_earlier_ones_meant(graph):
    analysed(graph, *(f"Clerk number {at} saw Rudy Tarn, and then Tarn left." for at in range(8)))
    assert analysed(graph, "Nobody has heard from Tarn since.") == [{"Rudy Tarn": False}]


def test_removing_a_story_takes_its_names_and_spellings(graph, tmp_path):
    analysed(graph, "A clerk saw Rudolph Tarn with Zyxqu.", "Ferries waited for Rudy Tarn.")
    graph.remove("s000")
    assert [(name.text, name.spellings, name.mentions) for name in listed(graph)] == [("Rudy Tarn", ["Rudy Tarn"], 1)]
    graph.close()
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir()).lower()
    assert b"zyxqu" not in stored
    assert b"rudolph" not in stored


def test_names_do_not_depend_on_the_order_of_rows(sample, tmp_path):
    found = []
    for at, rows in enumerate([sample, random.Random(0).sample(sample, len(sample))]):
        with storygraph.open(tmp_path / f"{at}.db") as graph:
            graph.ingest(rows[:60])
            graph.ingest(rows[60:])
            graph.detect()
            found.append(listed(graph))
    assert found[0] == found[1]
    assert len(found[0]) > 20


def test_counts_agree_with_the_stories_as_a_store_grows_and_shrinks(graph, sample):
    for start in range(0, len(sample), 15):
        graph.ingest(sample[start : start + 15])
        graph.detect()
    graph.remove(*(story.id for story in graph.stories()[::4]))
    with graph.reading() as snapshot:
        each = [story_names(snapshot, number) for number in snapshot.all_stories()]
    counted = {text: (sum(s.get(text, False) for s in each), sum(text in s for s in each)) for s in each for text in s}
    assert {name.text: (name.about, name.mentions) for name in listed(graph)} == counted


def test_the_command(cli, sample_db):
    rows = [json.loads(line) for line in cli("names", "--json", "--db", sample_db).stdout.splitlines()]
    assert [row["about"] for row in rows] == sorted((row["about"] for row in rows), reverse=True)
    assert rows[0]["text"] in cli("names", rows[0]["text"], "--db", sample_db).stdout
    assert "No name matches" in cli("names", "zyxqu", "--db", sample_db).stderr


@pytest.mark.parametrize(
    ("language", "texts", "expected"),
    [
        (
            "zh",
            ["法国总统本雅明访问美国。", "据报道，总统本雅明周一抵达沙特阿拉伯。"],
            {"法国", "本雅明", "美国", "沙特阿拉伯"},
        ),
        ("ar", ["عاد الرئيس سمير تارن من مصر أمس.", "وصل الرئيس سمير تارن إلى ميناء مصري."], {"سمير تارن", "مصر"}),
        ("ja", ["田中首相がフランスを訪問した。", "会見で田中首相は説明した。"], {"田中", "フランス"}),
    ],
)
def test_scripts_without_capitals_have_places_and_titled_people(graph, language, texts, expected):
    found = analysed(graph, *({"title": "", "text": text} for text in texts), language=language)
    assert {text for story in found for text in story} == expected


@pytest.mark.parametrize("language", ["en", "de", "ru", "zh", "ko", "none"])
def test_any_jumble_of_words_can_be_read(graph, language):
    rng = random.Random(language)
    bits = [
        "Ann",
        "Tarn",
        "TARN",
        "President",
        "General",
        "of",
        "the",
        "der",
        "Inc",
        "Jr.",
        "J.",
        "May",
        "3",
        "美国",
        "ran",
    ]
    bits += ["-", "(", ":", ".", "\n\n", "&", "By", "한국은"]
    for size in (1, 1, 1, 1, 1, 1, 40, 1, 1, 1):
        rows = [
            {part: " ".join(rng.choices(bits, k=rng.randint(1, 9))) for part in ("title", "text")} for _ in range(size)
        ]
        assert all(
            text and text == text.strip() for story in analysed(graph, *rows, language=language) for text in story
        )


@pytest.mark.parametrize("language", ["en", "de", "zh"])
@pytest.mark.parametrize(
    "row", [{"title": "", "text": "?"}, {"title": "Tarn", "text": ""}, {"title": "3", "text": "Tarn"}]
)
def test_a_story_with_next_to_nothing(graph, row, language):
    assert analysed(graph, row, language=language) == [{}]


def test_a_possessive_stays_only_where_it_is_part_of_the_name(graph):
    found = analysed(graph, "Diners at Quill's praised Tarn's soup, and thanked Tarn. " * 5)
    assert list(found[0]) == ["Quill's", "Tarn"]
