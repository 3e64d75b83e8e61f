import os
import shutil

import lxml.html
import pytest

from storygraph.web.app import create_app

SCRIPT = "<script>document.title='run'</script><img src=x onerror=alert(1)>"


class Reader:
    """Reads the explorer's pages without a browser."""

    def __init__(self, graph):
        self.client = create_app(graph).test_client()

    def page(self, address, status=200, **query):
        reply = self.client.get(address, query_string=query or None, follow_redirects=True)
        assert reply.status_code == status, address
        return lxml.html.fromstring(reply.text)

    def follow(self, page, text, number=0):
        found = page.xpath("//a[normalize-space()=$text or @title=$text or text()=$text]/@href", text=text)
        return self.page(found[number].partition("#")[0])

    def submit(self, page, button, status=200, **fields):
        """Press a button of a form that writes."""
        (action,) = page.xpath("//form[@method='post'][.//button[normalize-space()=$text]]/@action", text=button)
        reply = self.client.post(action, data=fields, headers={"Origin": "http://localhost"}, follow_redirects=True)
        assert reply.status_code == status
        return lxml.html.fromstring(reply.text)

    def crawl(self, start="/", most=80):
        """Pages of every kind that links lead to, by address."""
        pages, waiting, kinds = {}, [start], {}
        while waiting and len(pages) < most:
            address = waiting.pop(0).partition("#")[0]
            kind = address.split("?")[0].split("/")[1], address.count("=")
            if address not in pages and kinds.get(kind, 0) < 2:
                kinds[kind] = kinds.get(kind, 0) + 1
                pages[address] = self.page(address)
                waiting += pages[address].xpath("//a[starts-with(@href, '/')]/@href")
        return pages


@pytest.fixture
def read():
    return Reader


@pytest.fixture
def reader(analysed):
    return Reader(analysed)


@pytest.fixture
def marked_up(graph, sample):
    """The sample with markup in every field, and ids that are awkward in an address. The ends of a chain come too."""
    graph.ingest(
        {
            "id": f'../{story["id"]}?a="b"&c#{SCRIPT}',
            "title": f"{story['title']} \"'{SCRIPT}\x1b[31m\u202e",
            "text": f"{story['text']} {{{{ 7 * 7 }}}} {SCRIPT}",
            "published": story["published"],
            "precision": "time",  # with `copy_of`, marks our own export, whose text is taken as it stands
            "copy_of": None,
            "source": SCRIPT,
            "url": f"javascript:alert({story['id']!r})",
            "meta": {SCRIPT: SCRIPT},
        }
        for story in sample
    )
    graph.detect()
    ids = [story.id for story in graph.stories()]
    return graph, ids[5], ids[138]


@pytest.fixture(scope="session")
def browser():
    def unavailable(reason):
        (pytest.fail if os.environ.get("CI", "").lower() in ("true", "1") else pytest.skip)(reason)

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        unavailable("There is no chromium on PATH.")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        unavailable("playwright is not installed; it comes with the `test` extra.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def tab(browser):
    """A page that fails the test on any console error, dialog, or request beyond the explorer and local files."""
    troubles = []

    def check(route):
        if route.request.url.startswith(("http://127.0.0.1:", "file:")):
            route.continue_()
        else:
            troubles.append(route.request.url)
            route.abort()

    def note(message):
        # The browser asks for a page's icon late, when the test may have stopped its server.
        if not ("ERR_CONNECTION_REFUSED" in message.text and "icon.svg" in message.location["url"]):
            troubles.append(message.text)

    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.route("**/*", check)
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", troubles.append)
        page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
        yield page
    assert not troubles
