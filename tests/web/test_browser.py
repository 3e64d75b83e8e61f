"""The explorer and its reports in headless Chromium."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

import storygraph
from storygraph import web
from storygraph.web.wording import href

ENDS = "from=s006&to=s139"


@pytest.fixture
def url(analysed):
    with web.serve(analysed, port=0) as explorer:
        yield explorer.url


@pytest.fixture
def on_each_store(analysed, any_db):
    analysed.copy(any_db)
    with storygraph.open(any_db) as graph, web.serve(graph, port=0) as explorer:
        yield graph, explorer.url


@pytest.fixture
def every_view(analysed, url, tmp_path):
    """The address of a page of each kind, and of each kind of report."""
    storyline, event, chain = analysed.storylines()[0], analysed.events()[0], analysed.connect("s006", "s139")
    pages = [
        *("", "?q=Kessary", "storylines", f"storylines/{storyline.id}", "events", f"events/{event.id}", "stories"),
        *("story?id=s070", "names", "name?text=Port+Kessary", "timeline", "after?id=s006", "digest?since=2024-06-01"),
        *(f"concepts/{analysed.concepts()[0].id}", "connect?from=s006&go=1", f"chain?{ENDS}&alternatives=2&add=wall"),
        *(f"chains/{chain.id}", "chain?from=s006&to=s006"),
    ]
    subjects = None, storyline, event, chain, analysed.timeline()
    reports = [web.report(analysed, subject, tmp_path / f"{at}.html") for at, subject in enumerate(subjects)]
    return [url + page for page in pages] + [path.as_uri() for path in reports]


def steps(tab):
    return tab.locator(".steps h3").all_inner_texts()


def press(tab, name, role="link", number=0):
    """Use a control from the keyboard, and wait for the page that it leads to."""
    with tab.expect_navigation():
        tab.get_by_role(role, name=name, exact=True).nth(number).press("Enter")


def overflow(tab):
    return tab.evaluate("document.documentElement.scrollWidth - innerWidth")


def test_from_the_lanes_to_a_story_what_came_next_and_a_briefing(tab, on_each_store):
    graph, url = on_each_store
    storyline = graph.storylines()[0]
    tab.goto(url)
    press(tab, storyline.name)
    assert tab.locator("h1").inner_text() == storyline.name
    press(tab, tab.locator(".branches h3").nth(1).inner_text(), number=-1)
    assert tab.locator(".kicker, .lead").first.text_content().endswith(storyline.name)
    tab.locator(".lead h3 a").click()
    assert tab.locator(".verdict b").inner_text() in ("New:", "Among the first:")
    press(tab, "What came next, in full")
    assert len(steps(tab)) > 1
    tab.get_by_label("Search the archive").fill("Kessary")
    press(tab, "Search", "button")
    tab.get_by_label("From").fill("2024-03-01")
    tab.get_by_label("To", exact=True).fill("2024-03-31")
    press(tab, "Search", "button")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download briefing").click()
    assert download.value.suggested_filename == "storygraph-briefing-2024-03-01-2024-03-31-Kessary.html"
    assert "<title>Briefing on “Kessary”, 1 – 31 Mar 2024" in Path(download.value.path()).read_text("utf-8")


def test_pick_two_ends_steer_the_chain_save_it_and_delete_it(tab, on_each_store, sample):
    graph, url = on_each_store
    tab.goto(url + "story?id=s006")
    press(tab, "Connect from here")
    press(tab, "Connect", "button")
    assert tab.get_by_role("alert").inner_text() == "Choose an end first."
    tab.get_by_label("for the end").fill("Roake wins Estmarrow election")
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    tab.locator("#to:focus").wait_for()
    tab.get_by_label("Roake wins Estmarrow election").check()
    press(tab, "Connect", "button")
    whole = steps(tab)
    assert whole == [step.title for step in graph.connect("s006", "s139", save=False).stories]

    press(tab, "Drop step 3")
    assert whole[2] not in steps(tab)
    press(tab, "Restore")
    assert steps(tab) == whole
    tab.get_by_label("Story to add").fill(sample[69]["title"])
    press(tab, "Find", "button")
    with tab.expect_navigation():
        tab.get_by_role("link", name=f"Add : {sample[69]['title']}").first.click()
    press(tab, "Alternatives")
    shown = steps(tab)
    assert sorted(shown) == sorted([*whole, sample[69]["title"]])

    graph.ingest(story | {"id": f"new{story['id']}", "text": story["text"][:200]} for story in sample[::5])
    graph.detect()
    tab.get_by_label("Name of the chain").fill("Flood to election")
    press(tab, "Save chain", "button")
    assert [(each.name, [step.title for step in each.stories]) for each in graph.chains()] == [
        ("Flood to election", shown)
    ]
    tab.get_by_text("Delete…").click()
    press(tab, "Delete this saved chain", "button")
    assert graph.chains() == []


def test_an_action_keeps_the_place_and_the_focus(tab, url):
    tab.set_viewport_size({"width": 1280, "height": 500})
    tab.goto(f"{url}chain?{ENDS}")
    tab.keyboard.press("Tab")
    assert tab.locator(":focus").inner_text() == "Skip to the content"
    tab.keyboard.press("Enter")
    assert tab.locator("main:focus").is_visible()
    for control, focused in (("Pin step 4", "pin-4"), ("Drop step 3", "step-3"), ("Longer", "longer")):
        press(tab, control)
        tab.locator(f"#{focused}:focus").wait_for()
        assert 0 <= tab.locator(":focus").bounding_box()["y"] < 450
    tab.goto(f"{url}stories")
    press(tab, "Next")
    tab.locator("#list:focus").wait_for(state="attached")


def test_the_chart_leads_to_events(tab, url):
    tab.goto(url + "events")
    bubble = tab.locator("svg.wide .bubble").first
    address, headline = bubble.get_attribute("href"), bubble.locator("p").inner_text()
    bubble.locator("circle").click()
    tab.wait_for_url(f"**{address}")
    assert tab.locator("h1").inner_text() == headline


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_fault(tab, every_view, scheme):
    tab.emulate_media(color_scheme=scheme)
    # Its preloading fetches style sheets by script, which the pages' policy refuses. Only colours differ in the dark.
    options = {"preload": 0} | ({"runOnly": ["color-contrast"]} if scheme == "dark" else {})
    for address in every_view:
        tab.goto(address)
        tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        found = Axe().run(tab, options=options).response["violations"]
        assert [(fault["id"], fault["nodes"][0]["html"]) for fault in found] == [], address


@pytest.mark.parametrize(("width", "text"), [(320, 16), (390, 32), (1000, 32)])
def test_pages_fit_the_window_even_with_large_text(tab, every_view, width, text):
    tab.set_viewport_size({"width": width, "height": 800})
    tab.context.new_cdp_session(tab).send("Page.setFontSizes", {"fontSizes": {"standard": text}})
    for address in every_view:
        tab.goto(address)
        assert tab.evaluate("getComputedStyle(document.documentElement).fontSize") == f"{text}px"
        assert overflow(tab) <= 0, address


@pytest.mark.parametrize(
    ("width", "words"),
    [(390, ""), (1000, "WWW"), (390, "العاصفة تغلق الميناء بعد انهيار الجدار"), (320, "暴风雨冲毁海堤导致港口关闭")],
    ids=["plain", "capitals", "right to left", "wide"],
)
def test_labels_stay_inside_their_chart_and_apart_in_any_script(tab, graph, sample, request, width, words):
    graph.ingest(story | {"title": f"{words} {story['title']} {words}".strip()} for story in sample)
    graph.detect()
    tab.set_viewport_size({"width": width, "height": 800})
    explorer = web.serve(graph, port=0)
    request.addfinalizer(explorer.close)
    tab.goto(explorer.url + "events")
    chart, labels = tab.locator("figure svg:visible").bounding_box(), tab.locator("svg:visible .bubble p")
    boxes = [label.bounding_box() for label in labels.all()]
    assert len(boxes) > 3 and overflow(tab) <= 0
    for one in boxes:
        assert chart["x"] - 1 <= one["x"] <= chart["x"] + chart["width"] - one["width"] + 1
        assert not any(one["x"] < other["x"] < one["x"] + one["width"] for other in boxes if other["y"] == one["y"])
    for text in (labels.first, tab.locator(".events h3").first):
        assert text.evaluate("text => getComputedStyle(text).direction") == ("rtl" if "ا" in words else "ltr")


def test_on_a_phone_who_broke_it_and_why_it_is_new_are_on_the_first_screen(tab, url, analysed):
    tab.set_viewport_size({"width": 390, "height": 700})
    for address, part in ((f"events/{analysed.events()[0].id}", ".lead h3"), ("story?id=s070", ".verdict")):
        tab.goto(url + address)
        assert tab.locator(part).bounding_box()["y"] < 600


def test_a_report_is_styled_with_no_server_and_prints_its_addresses(tab, graph, sample, tmp_path):
    graph.ingest([story | {"url": f"https://news.example/{story['id']}"} for story in sample])
    graph.detect()
    tab.goto(web.report(graph, None, tmp_path / "briefing.html").as_uri())
    assert tab.locator(".steps").first.evaluate("list => getComputedStyle(list).listStyleType") == "none"
    assert "news.example" not in tab.locator("main").inner_text()
    links = tab.locator("a.outside").evaluate_all("links => links.map(link => link.href)")
    tab.emulate_media(media="print")
    assert tab.locator(".address:visible").all_inner_texts() == links != []


def test_a_notebook_gets_styles_that_stay_in_their_cell(tab, analysed):
    tab.set_content(f"<!doctype html><h3 id='own'>Mine</h3>{analysed.timeline()._repr_html_()}")
    fonts = tab.locator("h3").evaluate_all("all => all.map(each => getComputedStyle(each).fontFamily)")
    assert "Charter" not in fonts[0] and "Charter" in fonts[1]


def test_markup_in_stories_is_shown_and_not_run(tab, marked_up):
    graph, start, goal = marked_up
    with web.serve(graph, port=0) as explorer:
        tab.goto(explorer.url + href("chain", {"from": start, "to": goal}))
        tab.locator(".steps h3 a").first.click()
        tab.wait_for_url("**/story?**")
        assert "<script>" in tab.locator("h1").inner_text()
        assert tab.locator("script, img").count() == 0
