"""CSV, workbooks, Parquet and DataFrames."""

import io
import random
from datetime import date, datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet
from reading_helpers import EXPECTED, ROWS, as_csv, as_lines, found_in, gist, stories_in

from storygraph.errors import InputError
from storygraph.reading import limits, read_records


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_delimiters_and_encodings(delimiter, encoding):
    assert gist(stories_in(as_csv(ROWS, delimiter=delimiter).encode(encoding), "a.csv")) == EXPECTED


def test_what_surrounds_a_table_is_no_story():
    text = f"My search, March\n\n{as_csv(ROWS)},,\ntitle,text,date\nTotal,2,\n# end of export\n"
    assert gist(stories_in(text, "a.csv")) == EXPECTED


def test_a_headline_is_not_taken_for_a_footer():
    titles = ["TotalEnergies cuts output", "#MeToo, five years on", "Total eclipse draws crowds"]
    assert [s.title for s in stories_in(as_csv([{"title": title, "text": ""} for title in titles]))] == titles


def test_a_field_of_140000_characters():
    text = "word, " * 23_333 + "ok"
    assert stories_in(as_csv([{"title": "Long", "text": text}]))[0].text == text


def test_a_story_past_the_limit_is_reported(monkeypatch):
    monkeypatch.setattr(limits, "STORY_CHARACTERS", 100)
    stories, (skipped,) = found_in(as_csv([ROWS[0], {**ROWS[0], "text": "x" * 101}, ROWS[1]]))
    assert gist(stories) == EXPECTED and "longer than 100" in skipped.cause


@pytest.mark.parametrize("write", [as_csv, as_lines])
def test_an_empty_story_between_two_real_ones(write):
    rows = [{"id": 1, **ROWS[0]}, {"id": 2, "title": "", "text": "", "date": ""}, {"id": 3, **ROWS[1]}]
    assert gist(stories_in(write(rows))) == [EXPECTED[0], ("", "", None), EXPECTED[1]]
    stories, (skipped,) = found_in(write([{**row, "id": ""} for row in rows]))
    assert gist(stories) == EXPECTED and not skipped.error


def test_a_stray_quote_costs_one_line():
    stories, skipped = found_in('title,text\nA,one\nB,"never closed\nC,three\nD,four,five\nE,"six"\n')
    assert [story.title for story in stories] == ["A", "C", "E"]
    assert [(item.where, item.error) for item in skipped] == [("export, line 3", True), ("export, line 5", True)]


def test_the_remains_of_a_broken_row_are_no_stories():
    stories, skipped = found_in('title,text\nA,"He said "no"\nand left\nfor good"\nB,two\n', "a.csv")
    assert [story.title for story in stories] == ["B"] and all(item.error for item in skipped)


def test_other_ways_of_quoting():
    assert stories_in('title\ttext\n"No" say voters\tIt is 5" long\n')[0].title == '"No" say voters'
    assert stories_in('title,text\nA,"They said \\"no\\" twice"\n')[0].text == 'They said "no" twice'


def test_unknown_columns_are_listed_and_can_be_named():
    text = "Kop;Bericht;Wanneer;Rubriek\nBrug dicht;De brug is dicht.;2024-03-04;verkeer\n"
    for name in ("a.csv", "standard input"):
        with pytest.raises(InputError, match=r"Kop, Bericht, Wanneer, Rubriek.*--title-column"):
            stories_in(text, name)
    (story,) = stories_in(text, "a.csv", title="kop", text="Bericht", date="Wanneer")
    assert (story.title, story.day_only, story.meta) == ("Brug dicht", True, {"Rubriek": "verkeer"})
    with pytest.raises(InputError, match="no column 'Datum'"):
        stories_in(text, "a.csv", title="Kop", date="Datum")


def test_a_cell_of_data_is_not_taken_for_the_header():
    with pytest.raises(InputError, match="Kop, Soort"):
        stories_in("Kop,Soort\nBrug dicht,article\nTram rijdt,column\n", "a.csv")


def test_a_text_in_an_unknown_column_is_pointed_out(caplog):
    _, (skipped,) = found_in(as_csv([{"title": title, "Bericht": "woord " * 20} for title in ("A", "")]))
    assert "'Bericht'" in caplog.text and skipped.error


def test_one_column_of_headlines_needs_no_quotes():
    titles = ["Gale shuts port, boats stay in", '"No" say voters']
    assert [story.title for story in stories_in("\n".join(["headline", *titles]), "a.csv")] == titles


def test_one_bad_byte_is_pointed_out_and_garbles_nothing():
    with pytest.raises(InputError, match=r"near .*Bad caf"):
        stories_in(as_csv(ROWS * 50).encode() + b"Bad caf\xe9,x,\n", "a.csv")


def test_labels_are_metadata():
    (story,) = stories_in("TITLE,STORY,event,novelty\nFed meets,ddUyU0VZ,e1,high\n")
    assert (story.text, story.meta) == ("", {"STORY": "ddUyU0VZ", "event": "e1", "novelty": "high"})


def test_random_texts_survive_csv_and_json_lines():
    chance = random.Random(2)
    pieces = [*"abc,;|\t\"'{}[]#=<>&é中😀", "\n", " ", " ", "<IBM>", "a < b", "R&D", "\u2028", "<P>"]
    for _ in range(60):
        texts = ["x" + "".join(chance.choices(pieces, k=chance.randint(0, 30))) + "y" for _ in range(5)]
        rows = [{"id": str(number), "text": text} for number, text in enumerate(texts)]
        for content in (as_csv(rows, delimiter=chance.choice(",;\t")), as_lines(rows)):
            assert [story.text for story in stories_in(content)] == texts


def test_a_workbook_with_a_cover_sheet_and_two_sheets_of_stories():
    content = workbook(
        About=[["Title", "March cuttings"]],
        Spring=[["Cuttings"], [], ["ID", "Headline", "Date"], [7, "A", datetime(2024, 3, 4, 9, 15)]],
        Summer=[["Headline", "Date"], ["B", date(2024, 7, 1)], [1984, 45355]],
    )
    assert [(s.id, s.title, s.published.isoformat()[:16], s.day_only) for s in stories_in(content, "a.xlsx")] == [
        ("7", "A", "2024-03-04T09:15", False),
        ("", "B", "2024-07-01T00:00", True),
        ("", "1984", "2024-03-04T00:00", True),
    ]


def test_a_merged_date_counts_for_each_of_its_rows():
    book = openpyxl.load_workbook(io.BytesIO(workbook(Sheet=[["date", "title"], [date(2024, 3, 4), "A"], [None, "B"]])))
    book.active.merge_cells("A2:A3")
    book.save(content := io.BytesIO())
    assert [story.published.day for story in stories_in(content.getvalue())] == [4, 4]


def test_dates_that_excel_may_have_swapped_are_refused():
    content = workbook(Sheet=[["title", "date"], ["A", date(2024, 4, 3)], ["B", "25/03/2024"]])
    with pytest.raises(InputError, match="swapped"):
        stories_in(content)
    assert len(stories_in(content, date_order="dmy")) == 2


def test_a_sheet_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "SHEET_CELLS", 100)
    with pytest.raises(InputError, match="AD4"):
        stories_in(workbook(Sheet=[["title"], ["A"], [], [None] * 29 + ["stray"]]))


@pytest.mark.parametrize(("unit", "zone"), [("ms", None), ("us", "UTC"), ("ns", None), ("ns", "America/New_York")])
def test_parquet_timestamps(unit, zone):
    moments = np.array([row["date"][:-1] for row in ROWS], f"datetime64[{unit}]").astype(np.int64)
    columns = {name: Array([row[name] for row in ROWS], DataType.string()) for name in ("title", "text")}
    columns["date"] = Array(moments.tolist(), DataType.int64()).cast(DataType.timestamp(unit, tz=zone))
    columns["picture"] = Array([b"\xff", b"\xfe"], DataType.binary())
    write_parquet(Table.from_pydict(columns), content := io.BytesIO())
    stories = stories_in(content.getvalue())
    assert gist(stories) == EXPECTED and stories[0].meta == {}
    with pytest.raises(InputError, match="incomplete"):
        stories_in(content.getvalue()[:-9])


def test_dataframe_rows():
    frame = pd.DataFrame([*ROWS, {"title": "Undated"}]).assign(id=[1, 2, np.nan], score=pd.array([1, None, 3]))
    frame["date"] = pd.to_datetime(frame["date"]).dt.tz_convert("Asia/Tokyo")
    stories = list(read_records(frame.to_dict("records")))
    assert gist(stories) == [*EXPECTED, ("Undated", "", None)]
    assert [(story.id, story.meta) for story in stories] == [("1", {"score": 1}), ("2", {}), ("", {"score": 3})]


def test_numpy_values():
    row = {"id": np.int64(4), "title": np.str_("A"), "date": np.datetime64("2024-03-04T09:15", "ns"), 0: np.ones(2)}
    (story,) = read_records([row])
    assert (story.id, story.published.isoformat(), story.meta) == ("4", "2024-03-04T09:15:00+00:00", {"0": [1, 1]})
