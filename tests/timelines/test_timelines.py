import json
import random
import re
from collections import Counter
from datetime import date

import pytest
from harbour import BACKGROUND, TURNS, harbour_archive
from news import invented_words
from reading_helpers import as_lines

import storygraph
from storygraph.errors import NotFound, NotReady, UsageError
from storygraph.timelines.markdown import timeline_markdown
from storygraph.workspace.telling import timelines
from storygraph.workspace.telling.matters import main_matters

DAYS = [day.isoformat() for day, _, _ in TURNS]


def analysed_from(folder, rows):
    folder.mkdir(exist_ok=True)
    (folder / "rows.jsonl").write_text(as_lines(rows), encoding="utf-8")
    graph = storygraph.open(folder / "storygraph.db")
    graph.ingest(folder / "rows.jsonl")
    graph.detect()
    return graph


def turns(found):
    return [entry.story.partition("-")[0] for entry in found.entries]


@pytest.fixture(scope="module")
def harbour(tmp_path_factory):
    with analysed_from(tmp_path_factory.mktemp("harbour"), harbour_archive()) as graph:
        yield graph


@pytest.mark.parametrize("subject", ["harbour wall", "Brannock Marine", ""])
def test_each_turning_point_is_told_once_on_the_day_that_it_happened(harbour, subject):
    found = harbour.timeline(subject, length=4)
    assert turns(found) == ["turn0", "turn1", "turn2", "turn3"]
    assert [entry.date for entry in found.entries] == DAYS
    for entry, (day, _, lead) in zip(found.entries, TURNS):
        assert entry.sentence.startswith(lead.format(day.strftime("%A")))


def test_a_timeline_is_left_short_before_it_takes_repeats_previews_or_columns(harbour):
    found = harbour.timeline("harbour wall", length=12)
    assert turns(found) == ["turn0", "turn1", "turn2", "turn3"]
    assert "Only 4 of the 12" in found.note


def told_on(day, hour, title, text, source="Night Wire"):
    return {"id": title, "published": f"{day}T{hour:02}:00:00Z", "title": title, "text": text, "source": source}


def test_reactions_do_not_stand_for_a_turning_point(tmp_path):
    reactions = [
        told_on(
            "2024-04-02",
            hour,
            f"{who} welcome Ada Quill's exit over Port Vell harbour wall",
            f"{who} welcomed the news on Tuesday after Mayor Ada Quill resigned over her letters. {BACKGROUND}",
        )
        for hour, who in enumerate(["Dockers", "Anglers", "Hoteliers", "Publicans", "Shipwrights"], 13)
    ]
    with analysed_from(tmp_path, harbour_archive() + reactions) as graph:
        assert turns(graph.timeline("harbour wall", length=4)) == ["turn0", "turn1", "turn2", "turn3"]


def test_a_flash_gives_way_to_the_full_report(tmp_path):
    rows = [row for row in harbour_archive() if row["id"] not in ("turn3-1", "turn3-2", "turn3-3")]
    flash = told_on("2024-04-02", 8, "Mayor Ada Quill resigns over harbour wall in Port Vell", "")
    with analysed_from(tmp_path, [*rows, flash]) as graph:
        found = graph.timeline("harbour wall", length=12)
    assert turns(found) == ["turn0", "turn1", "turn2", "turn3"] and found.entries[-1].sentence


def test_entries_are_shared_among_storylines_like_seats(analysed):
    storylines, seats = analysed.storylines(), Counter()
    for _ in range(7):
        seats[max(storylines, key=lambda each: each.importance / (seats[each.name] + 1)).name] += 1
    with analysed.reading() as snapshot:
        assert {subject.title: share for subject, share in main_matters(snapshot, 7, None, None)} == seats


def test_a_day_of_mixed_news_is_not_told_by_the_dates_that_it_mentions(tmp_path):
    rng, rows = random.Random(5), []
    for number in range(30):
        firm, *words = invented_words(rng, 20)
        lead = f"{firm.title()} {' '.join(words[:10])} was shut on Thursday."
        aside = f"The {' '.join(words[10:])} was sold on March {1 + number % 10}."
        rows.append({"published": "2024-03-21T09:00:00Z", "title": f"{firm} {words[0]}", "text": f"{lead} {aside}"})
    with analysed_from(tmp_path, rows) as graph:
        assert [entry.date for entry in graph.timeline(length=8).entries] == ["2024-03-21"] * 8


def test_only_matters_with_news_in_the_days_share_entries(harbour):
    day = date(2024, 3, 21)
    with harbour.reading() as snapshot:
        ((subject, share),) = main_matters(snapshot, 1, day, day)
        assert share == 1 and "turn2-0" in snapshot.ids(subject.numbers)
        assert not main_matters(snapshot, 3, date(2025, 1, 1), None)


def test_days_narrow_a_timeline(harbour):
    assert turns(harbour.timeline("harbour wall", since=date(2024, 3, 13), until=date(2024, 3, 21))) == [
        "turn1",
        "turn2",
    ]
    assert turns(harbour.timeline("harbour wall April 2024")) == ["turn3"]
    assert turns(harbour.timeline("April 2024")) == turns(harbour.timeline("2024-04")) == ["turn3"]
    empty = harbour.timeline("harbour wall", since=date(2025, 1, 1))
    assert not empty.entries and empty.note


def test_an_event_has_a_timeline(harbour):
    event = harbour.timeline("harbour wall").entries[0].event
    assert {entry.event for entry in harbour.timeline(event).entries} == {event}


def test_before_and_after_keep_to_their_sides(harbour):
    before, after = harbour.before("turn2-1"), harbour.after("turn1-0")
    assert (turns(before), before.with_anchor[-1].story) == (["turn0", "turn1"], "turn2-1")
    assert (turns(after), after.with_anchor[0].date) == (["turn2", "turn3"], DAYS[1])
    assert not harbour.before("turn0-0").entries
    assert "Nothing later" in harbour.after("other7").note


def test_a_day_that_no_story_reports_is_told_by_a_look_back(tmp_path):
    recall = "The first crack was found in the wall on February 20, when a diver photographed the footings."
    rows = [row | {"text": f"{row['text']} {recall}"} for row in harbour_archive() if row["id"].startswith("turn")]
    with analysed_from(tmp_path, rows) as graph:
        first = graph.timeline(length=5).entries[0]
    assert (first.date, first.sentence, first.recalled) == ("2024-02-20", recall, True)


def test_a_digest_ranks_by_coverage_within_its_days(harbour):
    day = harbour.digest(until=date(2024, 3, 21))
    assert [(news.story[:5], news.size, news.outlets) for news in day.entries][:2] == [("turn2", 4, 4), ("other", 1, 1)]
    assert (harbour.digest().since, turns(harbour.digest())) == (DAYS[3], ["turn3"])
    week = harbour.digest(until=date(2024, 3, 10), days=7, limit=None)
    inside = [row for row in harbour_archive() if "2024-03-04" <= row["published"][:10] <= "2024-03-10"]
    assert (week.since, week.stories, turns(week)[0]) == ("2024-03-04", len(inside), "turn0")
    assert "column" not in turns(week)
    assert not harbour.digest(until=date(2020, 1, 1)).entries


def test_a_digest_counts_each_storylines_stories_within_its_days(analysed):
    days = {"since": date(2024, 3, 1), "until": date(2024, 3, 20)}
    sizes = Counter(
        story.storyline for story in analysed.stories(**days) if story.kind != "routine" and story.storyline
    )
    found = analysed.digest(**days, limit=1).storylines
    assert {each.id: each.size for each in found} == sizes and found[0].size == max(sizes.values())


def test_a_run_of_notices_comes_last_in_a_digest(tmp_path):
    notices = [
        {"id": firm, "published": "2024-03-21T10:00:00Z", "title": f"{firm.upper()} SETS QUARTERLY PAYOUT"}
        | {"text": f"Qtly div {cents} cts vs {cents} cts prior\n Pay April 15\n Record March Nine"}
        for firm, cents in {"Orla": "five", "Brisk": "ten", "Tarn": "nine"}.items()
    ]
    with analysed_from(tmp_path, harbour_archive() + notices) as graph:
        *news, last = graph.digest(until=date(2024, 3, 21), limit=None).entries
    assert "PAYOUT" in last.headline and last.size > news[-1].size


def test_a_digest_lists_a_running_event(tmp_path):
    rows = [row for row in harbour_archive() if row["id"].startswith(("turn0", "other1"))]
    rows = [row | {"published": "2024-03-05T08:00:00Z"} if row["id"] in ("turn0-2", "turn0-3") else row for row in rows]
    with analysed_from(tmp_path, rows) as graph:
        top = graph.digest(until=date(2024, 3, 5)).entries[0]
    assert (top.story[:5], top.new, top.size) == ("turn0", False, 2)


def test_the_order_of_the_rows_does_not_matter(harbour, tmp_path):
    rows = harbour_archive()
    random.Random(2).shuffle(rows)
    with analysed_from(tmp_path, rows) as shuffled:
        for ask in (lambda g: g.timeline(), lambda g: g.timeline("harbour"), lambda g: g.digest(days=40)):
            assert ask(shuffled) == ask(harbour)


def test_both_stores_give_the_same_answers(harbour, any_db):
    with storygraph.open(any_db) as graph:
        graph.ingest(harbour_archive())
        graph.detect()
        for ask in (lambda g: g.timeline("harbour"), lambda g: g.after("turn0-0"), lambda g: g.digest(days=40)):
            assert ask(graph) == ask(harbour)


def test_bare_headlines_have_no_sentences(tmp_path):
    endings = ["", ", officials say", " at last", " today"]
    rows = [row | {"text": "", "title": row["title"] + endings[at % 4]} for at, row in enumerate(harbour_archive())]
    with analysed_from(tmp_path, rows) as graph:
        found = graph.timeline("harbour wall", length=4)
    assert turns(found) == ["turn0", "turn1", "turn2", "turn3"]
    assert {entry.sentence for entry in found.entries} == {""}


def test_a_single_day_has_several_entries(tmp_path):
    rows = [
        row | {"published": "2024-03-04", "text": re.sub(r"on \w+day", "on Monday", row["text"])}
        for row in harbour_archive()
        if row["id"].startswith("turn")
    ]
    with analysed_from(tmp_path, rows) as graph:
        assert sorted(turns(graph.timeline(length=4))) == ["turn0", "turn1", "turn2", "turn3"]


def test_without_dates_each_question_says_why_not(tmp_path):
    with analysed_from(tmp_path, [row | {"published": None} for row in harbour_archive()]) as graph:
        for ask in (graph.timeline, graph.digest, lambda: graph.before("turn2-0")):
            with pytest.raises(NotReady, match="date"):
                ask()


def test_stories_that_are_not_analysed_are_mentioned(analysed, caplog):
    analysed.ingest(harbour_archive()[:2])
    analysed.digest()
    assert "not analysed yet are left out: 2" in caplog.text


def test_bad_questions_are_refused(harbour):
    with pytest.raises(NotFound, match="nearest"):
        harbour.timeline("harbour volcano zeppelin")
    with pytest.raises(NotFound, match="S999"):
        harbour.timeline("S999")
    with pytest.raises(UsageError, match="--length"):
        harbour.timeline(length=0)
    with pytest.raises(UsageError, match="--since"):
        harbour.digest(since=date(2024, 4, 1), until=date(2024, 3, 1))


def test_a_large_archive_is_told_through_its_storylines(analysed, monkeypatch):
    monkeypatch.setattr(timelines, "SMALL_ARCHIVE", 10)
    found, storylines = analysed.timeline(length=6), analysed.storylines()
    assert [entry.date for entry in found.entries] == sorted(entry.date for entry in found.entries)
    assert len(found.entries) == 6 and {each.id for each in storylines[:2]} <= {e.storyline for e in found.entries}


def test_every_answer_on_the_sample_is_ordered_and_quoted_exactly(analysed):
    stories, rng = {story.id: story for story in analysed.stories()}, random.Random(3)
    answers = [analysed.timeline(), *(analysed.timeline(each.id) for each in analysed.storylines())]
    assert all(answer.entries for answer in answers)
    answers += [ask(name) for name in rng.sample(sorted(stories), 12) for ask in (analysed.before, analysed.after)]
    for answer in answers:
        assert [entry.date for entry in answer.with_anchor] == sorted(entry.date for entry in answer.with_anchor)
        for entry in answer.entries:
            story = stories[entry.story]
            assert entry.sentence.removesuffix("…") in " ".join(story.text.split())
            assert (story.kind, story.event) == ("report", entry.event) and entry.date <= entry.published


def test_markdown_numbers_its_sources_and_keeps_text_as_text(tmp_path):
    rows = [row | {"title": row["title"] + " <b>[x](y)"} for row in harbour_archive()]
    with analysed_from(tmp_path, rows) as graph:
        page = timeline_markdown(graph.timeline("harbour wall", length=2))
    assert page.count(r"\<b\>\[x\](y)") == 4 and "<b>" not in page
    assert all(mark in page for mark in (r"\[1\]", r"\[2\]", "\n1. ", "\n2. "))


def test_the_commands(cli, tmp_path):
    analysed_from(tmp_path, harbour_archive()).close()
    assert len(json.loads(cli("timeline", "harbour", "wall", "--length", 3, "--json").stdout)["entries"]) == 3
    assert DAYS[3] in cli("after", "turn2-0").stdout
    assert "## Sources" in cli("before", "turn2-0", "--markdown").stdout
    assert "Osric Brannock" in cli("digest", DAYS[2], "--days", 2).stdout
    cli("timeline", "volcano", "zeppelin", status=1)
