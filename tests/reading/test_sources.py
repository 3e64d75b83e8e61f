"""Folders, archives and addresses."""

import bz2
import gzip
import io
import lzma
import random
import subprocess
import sys
import tarfile
import zipfile

import openpyxl
import pytest
from reading_helpers import EXPECTED, ROWS, as_csv, as_lines, as_rss, found_in, gist, serving, stories_in

from storygraph.errors import InputError
from storygraph.reading import Skipped, limits, read

PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def tarred(data):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        entry = tarfile.TarInfo("./news/a.csv")
        entry.size = len(data)
        archive.addfile(entry, io.BytesIO(data))
    return content.getvalue()


def test_a_folder_goes_on_after_a_bad_file(tmp_path):
    (tmp_path / "march").mkdir()
    files = {"a.json": "{", "b.png": PICTURE, "march/c.csv": as_csv(ROWS), ".hidden.txt": "A", "README.md": "Notes"}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    *skipped, first, second = read(tmp_path)
    assert gist([first, second]) == EXPECTED
    assert [(item.where.removeprefix(str(tmp_path))[1:], item.error) for item in skipped] == [
        *(("README.md", False), ("a.json", True), ("b.png", False))
    ]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no file or folder .*gone\.csv"):
        list(read(tmp_path / "gone.csv"))


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        tarred,
        lambda data: zipped({"../a.csv": data, "query.txt": "storm OR strike", "__MACOSX/._a.csv": b"\0\5"}),
        lambda data: zipped({"a.csv.gz": gzip.compress(data), "logo.png": PICTURE}),
    ],
)
def test_archives(pack):
    assert gist(stories_in(pack(as_csv(ROWS).encode()))) == EXPECTED


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a.zip": zipped({"a.csv": data})})])
def test_an_archive_that_unpacks_to_too_much_is_refused(pack, monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED_BYTES", 2**20)
    with pytest.raises(InputError, match="unpacks to more"):
        found_in(pack(b" " * 2**23))


def test_archives_within_archives_end():
    data = as_csv(ROWS).encode()
    for _ in range(limits.ARCHIVE_DEPTH + 1):
        data = gzip.compress(data)
    with pytest.raises(InputError, match="archives"):
        found_in(data)


def test_damaged_files_give_a_message_and_never_a_crash():
    book = openpyxl.Workbook()
    for row in (ROWS[0].keys(), ROWS[0].values()):
        book.active.append(list(row))
    book.save(workbook := io.BytesIO())
    texts = [write(ROWS).encode() for write in (as_csv, as_lines, as_rss)]
    samples = [
        *texts,
        gzip.compress(texts[0]),
        bz2.compress(texts[0]),
        zipped({"a.jsonl": texts[1]}),
        workbook.getvalue(),
    ]
    chance, refused = random.Random(3), 0
    for sample in samples * 100:
        data = bytearray(sample[: chance.randrange(len(sample))] if chance.random() < 0.3 else sample)
        for _ in range(chance.randint(0, 3) if data else 0):
            data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            stories, _ = found_in(bytes(data))
        except InputError:
            refused += 1
        else:
            assert all(b"\0" not in (story.id + story.title + story.text).encode() for story in stories)
    assert 0 < refused < 700


def test_a_feed_address_with_a_redirect_and_compression():
    pages = {"/old": (301, {"Location": "/feed"}, b""), "/feed": (200, {}, gzip.compress(as_rss(ROWS).encode()))}
    with serving(pages) as site:
        assert gist(item for item in read(f"{site}/old") if not isinstance(item, Skipped)) == EXPECTED


def test_a_servers_charset_and_final_address_count():
    feed = "<rss version='2.0'><channel><item><id>7</id><title>Żółć</title><link>a/1</link></item></channel></rss>"
    reply = 200, {"Content-Type": "text/xml; charset=ISO-8859-2"}, feed.encode("iso-8859-2")
    with serving({"/old": (301, {"Location": "/news/feed?key=secret"}, b""), "/news/feed": reply}) as site:
        assert [(story.title, story.url) for story in read(f"{site}/old")] == [("Żółć", f"{site}/news/a/1")]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((503, {}, b""), "answered 503"),
        ((200, {"Content-Length": limits.DOWNLOAD_BYTES + 1}, b""), "larger than"),
        ((200, {"Content-Length": 100}, b"title\nA\n"), "broke off"),
        ("<html><head><link type='application/rss+xml' href='/rss'></head><body></body></html>", "Its feed is /rss"),
    ],
)
def test_a_failed_download_names_the_cause_but_no_secret(reply, cause):
    with serving({"/feed": reply}) as site, pytest.raises(InputError, match=cause) as refusal:
        list(read(site.replace("//", "//me:secret@") + "/feed?key=secret"))
    assert "secret" not in str(refusal.value)


def test_a_redirect_cannot_lead_to_a_file(tmp_path):
    (path := tmp_path / "a.csv").write_text("title\nPrivate\n")
    with serving({"/feed": (302, {"Location": path.as_uri()}, b"")}) as site, pytest.raises(InputError):
        list(read(f"{site}/feed"))


def test_json_lines_need_no_other_formats_library(sample_path):
    script = f"import sys, storygraph.reading as r; list(r.read({sample_path!r})); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "lxml", "chardet", "feedparser", "trafilatura", "arro3", "python_calamine", "babel"} & {
        *loaded
    }
