import os
import random
import subprocess
import sys
from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from reading_helpers import as_csv, as_rss, found_in, stories_in

from storygraph.errors import InputError, UsageError
from storygraph.reading import ReadOptions
from storygraph.reading.rows import HELD_BACK


def export(*dates):
    return as_csv([{"title": f"Story {number}", "date": date} for number, date in enumerate(dates)])


def shown(story):
    return story.published and story.published.isoformat(" ")[: 10 if story.day_only else 16]


def dates_in(*dates, **options):
    return [shown(story) for story in stories_in(export(*dates), **options)]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2024-03-04", "2024-03-04"),
        ("2024-03-04T00:00:00Z", "2024-03-04 00:00"),
        ("2024-03-04 21:30 EST", "2024-03-05 02:30"),
        ("2024-03-04 21:30:00 UTC", "2024-03-04 21:30"),
        ("2024-03-04 9:15:00 +0100", "2024-03-04 08:15"),
        ("2024-03-04T09:15:00.123456789+05:30", "2024-03-04 03:45"),
        ("2024-03-04T09:15:00+01:00[Europe/Paris]", "2024-03-04 08:15"),
        ("2024-03-04 09:15:00 +0000 UTC", "2024-03-04 09:15"),
        ("2024-03-04 24:00", "2024-03-05 00:00"),
        ("Mon Mar 04 2024 09:15:00 GMT+0100", "2024-03-04 08:15"),
        ("Mon Mar 04 2024 09:15:00 GMT+0100 (Central European Standard Time)", "2024-03-04 08:15"),
        ("Mon Mar 04 09:15:00 +0000 2024", "2024-03-04 09:15"),
        ("Mon Mar  4 09:15:00 PST 2024", "2024-03-04 17:15"),
        ("Mon, 04 Mar 24 09:15:00 -0500", "2024-03-04 14:15"),
        ("March 4, 2024 Monday 12:05 AM GMT", "2024-03-04 00:05"),
        ("July 4th, 2024 at 12:05 p.m. ET", "2024-07-04 16:05"),
        ("Sept. 4, 2024, 9pm", "2024-09-04 21:00"),
        ("21:30 EST, 4 March 2024", "2024-03-05 02:30"),
        ("9:15 Mar 4 2024", "2024-03-04 09:15"),
        ("26-FEB-1987 15:01:01.79", "1987-02-26 15:01"),
        ("04-Mar-24", "2024-03-04"),
        ("4 July 2024 10:00 BST", "2024-07-04 09:00"),
        ("4. März 2024, 09:15 Uhr MEZ", "2024-03-04 08:15"),
        ("1er août 2024 à 9h15", "2024-08-01 09:15"),
        ("4 de marzo de 2024", "2024-03-04"),
        ("2024年3月4日", "2024-03-04"),
        ("2024/3/4 9:15", "2024-03-04 09:15"),
        ("20240304", "2024-03-04"),
        ("20240304091500", "2024-03-04 09:15"),
        ("20240304T091500Z", "2024-03-04 09:15"),
        ("1709543700", "2024-03-04 09:15"),
        ("1709543700000", "2024-03-04 09:15"),
        ("1709543700000000000", "2024-03-04 09:15"),
        ("45355", "2024-03-04"),
        ("45355.385416667", "2024-03-04 09:15"),
        ("2024-03-04+01:00", "2024-03-04"),
        ("Mo, 04 Mär 2024 10:15:00 +0100", "2024-03-04 09:15"),
        ("March 4, 2024 4:15 AM Eastern Time", "2024-03-04 09:15"),
        ("1851-09-18", "1851-09-18"),
        ("03/03/2024", "2024-03-03"),
        ("Qui, 07 Mar 2024 06:15:00 -0300", "2024-03-07 09:15"),
        ("mar. 2 avr. 2024", "2024-04-02"),
        ("mar, 05 mar 2024 09:15", "2024-03-05 09:15"),
        ("7 февраля 2024 г., 12:15 МСК", "2024-02-07 09:15"),
        ("7 lutego 2024", "2024-02-07"),
        ("7 Şubat 2024 Çarşamba 09:15", "2024-02-07 09:15"),
        ("الأربعاء، ٧ فبراير ٢٠٢٤ ٠٩:١٥ م", "2024-02-07 21:15"),
        ("7 كانون الثاني 2024", "2024-01-07"),
        ("7 फ़रवरी 2024", "2024-02-07"),
        ("ngày 7 tháng 2 năm 2024", "2024-02-07"),
        ("2024年2月7日 星期三 下午3时05分", "2024-02-07 15:05"),
        ("2024年2月7日(水) 9:15", "2024-02-07 09:15"),
        ("2024. 2. 7. 오후 3:05", "2024-02-07 15:05"),
        ("1970-01-01T01:00:00+01:00", None),
        ("0001-01-01T00:00:00Z", None),
        ("0", None),
        ("1970-01-01", "1970-01-01"),
        ("N/A", None),
        ("0000-00-00 00:00:00", None),
    ],
)
def test_a_date_means_what_its_writer_meant(written, meant):
    assert dates_in(written) == [meant]


@pytest.mark.parametrize(
    "written",
    [
        *("9999-12-31", "9999-12-31T23:59:59-05:00", "0001-01-01T00:00:00+01:00", "2024-02-30", "31/31/2024"),
        *("2024", "March 2024", "2024-03", "4 March", "09:15", "yesterday", "3 hours ago", "1.70954E+12", "7"),
        *("2024-03-04 09:15 IST", "2024-03-04 09:15 XYZ", "2024-03-04 25:00", "4-5 March 2024", "2024-03-04T09"),
    ],
)
def test_a_doubtful_date_is_reported_and_the_other_rows_are_kept(written):
    stories, (skipped,) = found_in(export("2024-03-04", written, "2024-03-05"))
    assert [story.title for story in stories] == ["Story 0", "Story 2"]
    assert skipped.error and skipped.where == "export, line 3" and written in skipped.cause


def test_one_date_settles_the_order_for_the_whole_file():
    assert dates_in("04.03.2024", "25.03.2024") == ["2024-03-04", "2024-03-25"]
    assert dates_in("4/3/24 9:15 PM", "3/25/24 1:00 AM") == ["2024-04-03 21:15", "2024-03-25 01:00"]
    assert dates_in(*["04/03/2024"] * HELD_BACK, "25/03/2024")[0] == "2024-03-04"


@pytest.mark.parametrize(
    "dates", [("04/03/2024", "05/03/2024"), ("25/03/2024", "03/26/2024"), ("24-03-04", "24-03-05")]
)
def test_a_file_that_cannot_settle_the_order_is_refused(dates):
    with pytest.raises(InputError, match=rf"{dates[0]}.*--date-order"):
        stories_in(export("2024-01-01", *dates))


def test_the_option_settles_the_order_and_is_never_overruled():
    assert dates_in("04/03/2024", date_order="mdy") == ["2024-04-03"]
    assert dates_in("24-03-04", date_order="ymd") == ["2024-03-04"]
    assert found_in(export("25/03/2024"), date_order="mdy")[1][0].error


def test_the_time_zone_option_moves_only_times_without_a_zone():
    dates = "2024-07-04 09:00", "2024-01-04 09:00", "2024-07-04T09:00Z", "2024-07-04", "2024-07-04 09:00 IST"
    assert dates_in(*dates, timezone="Europe/Dublin") == [
        *("2024-07-04 08:00", "2024-01-04 09:00", "2024-07-04 09:00", "2024-07-04", "2024-07-04 08:00")
    ]
    with pytest.raises(UsageError):
        ReadOptions(timezone="Mars/Olympus")


def test_a_feed_honours_zone_names():
    feed = as_rss([{"title": "A", "text": "B", "date": "Tue, 02 Apr 2024 18:45:00 CEST"}])
    assert [shown(story) for story in stories_in(feed)] == ["2024-04-02 16:45"]


@pytest.mark.parametrize(
    "cells",
    [
        {"Date": "2024-03-05", "Time": "02:30"},
        {"Date": "2024-03-04", "Time": "21:30 EST"},
        {"Date": "2024-03-04 00:00:00", "Time (EST)": "9:30 PM"},
        {"Date": "45356", "Time": "0.104166667"},
        {"Published (EST)": "2024-03-04 21:30"},
        {"date": "2024-03-04 21:30", "timezone": "America/New_York"},
        {"year": "2024", "month": "3", "day": "5", "time": "02:30"},
        {"day": "Tuesday", "date": "2024-03-05 02:30", "time": "5 min"},
        {"Report Date": "2024-03-05 02:30", "crawl_date": "2024-04-01"},
        {"time": "1709605800"},
    ],
)
def test_a_date_may_be_spread_over_columns(cells):
    assert shown(stories_in(as_csv([{"title": "A", **cells}]))[0]) == "2024-03-05 02:30"


def test_a_collection_date_never_stands_in_for_the_publication_date(caplog):
    assert stories_in("title,published,created_at\nA,,2024-03-04\n")[0].published is None
    assert stories_in("title,scraped\nA,2024-03-04\n")[0].published is None
    assert "'scraped'" in caplog.text and "--date-column" in caplog.text


def test_random_moments_survive_every_spelling():
    chance = random.Random(1)
    spellings = [datetime.isoformat, format_datetime, lambda moment: int(moment.timestamp())]
    patterns = ("%a %b %d %Y %H:%M:%S GMT%z", "%B %d, %Y %I:%M:%S %p %z", "%d.%m.%Y %H:%M:%S %z", "%m/%d/%Y %X%z")
    spellings += [lambda moment, pattern=pattern: moment.strftime(pattern) for pattern in patterns]
    for spell in spellings:
        zones = [timezone(timedelta(minutes=15 * chance.randint(-48, 56))) for _ in range(300)]
        moments = [datetime.fromtimestamp(chance.randint(2 * 10**8, 17 * 10**8), zone) for zone in zones]
        stories = stories_in(export(*map(spell, moments)))
        assert [story.published for story in stories] == moments
        assert all(story.published.tzinfo is UTC for story in stories)


def test_the_machines_zone_and_locale_change_nothing(tmp_path):
    (tmp_path / "a.csv").write_text(export("2024-03-04 09:15", "4 März 2024 9:15", 1709543700), encoding="utf-8")
    script = "from storygraph.reading import read; print({s.published.isoformat() for s in read('a.csv')})"
    foreign = {**os.environ, "TZ": "Pacific/Auckland", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=foreign, capture_output=True, text=True)
    assert done.stdout.strip() == "{'2024-03-04T09:15:00+00:00'}"


def test_a_month_that_languages_disagree_on_is_read_in_the_storys_language():
    titles = ["Oluja je zatvorila luku, a brodovi su ostali na vezu", "Wichura zamknęła port, a statki zostały w doku"]
    rows = [{"title": title, "text": title, "date": "4 listopada 2024"} for title in [*titles, "The gale shut a port"]]
    stories, (skipped,) = found_in(as_csv(rows))
    assert list(map(shown, stories)) == ["2024-10-04", "2024-11-04"] and "10 in hr and 11 in pl" in skipped.cause
    assert list(map(shown, stories_in(as_rss(rows)))) == ["2024-10-04", "2024-11-04", None]
