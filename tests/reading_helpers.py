"""Small exports for the readers' tests, and a feed server on loopback."""

import csv
import io
import json
import threading
import zipfile
from contextlib import contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from storygraph.model.story import Story
from storygraph.reading import ReadOptions, Skipped, read_bytes

ROWS = [
    {"title": "Storm shuts Zürich’s port", "text": 'It said "no ships", for now.', "date": "2024-03-04T09:15:00Z"},
    {"title": "Café strike ends", "text": "Waiters took 3% & £5; the vote was close.", "date": "2024-03-25T21:30:00Z"},
]
EXPECTED = [(row["title"], row["text"], row["date"].replace("Z", "+00:00")) for row in ROWS]


def found_in(content, name="export", **options):
    """The stories and what was skipped."""
    found = list(read_bytes(content.encode() if isinstance(content, str) else content, name, ReadOptions(**options)))
    return [item for item in found if isinstance(item, Story)], [item for item in found if isinstance(item, Skipped)]


def stories_in(content, name="export", **options):
    stories, skipped = found_in(content, name, **options)
    assert not [item for item in skipped if item.error]
    return stories


def gist(stories):
    return [(story.title, story.text, story.published and story.published.isoformat()) for story in stories]


def as_csv(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def as_rss(rows):
    items = "".join(
        f"<item><title><![CDATA[{row['title']}]]></title><pubDate>{row['date']}</pubDate>"
        f"<description><![CDATA[<p>{row['text']}</p>]]></description></item>"
        for row in rows
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>Lake Post</title>{items}</channel></rss>'


def word_file(*paragraphs):
    body = "".join(f"<w:p><w:r><w:t>{escape(paragraph)}</w:t></w:r></w:p>" for paragraph in paragraphs)
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="urn:w"><w:body>{body}</w:body></w:document>')
    return content.getvalue()


@contextmanager
def serving(pages, requests=None):
    """Serves `pages`, which may change meanwhile: for each path, its text or (status, headers, bytes).

    The headers of each request are added to `requests`.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if requests is not None:
                requests.append(self.headers)
            page = pages.get(self.path.partition("?")[0], (404, {}, b""))
            status, headers, body = (200, {}, page.encode()) if isinstance(page, str) else page
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
