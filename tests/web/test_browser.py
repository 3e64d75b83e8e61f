"""The explorer and its reports in headless Chromium."""

from urllib.parse import urlencode

import pytest

from storygraph import web


@pytest.fixture
def url(analysed):
    with web.serve(analysed, port=0) as explorer:
        yield explorer.url


def steps(tab):
    return tab.locator(".steps h3").all_inner_texts()


def test_search_open_an_event_connect_drop_a_step_and_save(tab, url, analysed):
    tab.goto(url)
    tab.get_by_label("Search", exact=True).fill("Ysolde evacuated")
    tab.get_by_role("button", name="Search").click()
    tab.wait_for_url("**q=Ysolde**")
    tab.locator(".events h3 a").first.click()
    tab.wait_for_url("**/events/E*")
    tab.locator(".rows").get_by_role("link", name="Storm Ysolde breaches Port Kessary sea wall").first.click()
    tab.get_by_role("link", name="Connect from here").click()
    tab.get_by_label("End", exact=True).fill("Roake wins Estmarrow election")
    tab.keyboard.press("Enter")
    tab.wait_for_url("**to_words=Roake**")
    tab.get_by_label("Roake wins Estmarrow election").check()
    tab.get_by_role("button", name="Connect").click()
    tab.wait_for_url("**/chain?from=s006&to=s139")
    before = steps(tab)
    assert before == [step.title for step in analysed.connect("s006", "s139", save=False).stories]
    assert tab.locator(".activations rect").first.is_visible()

    tab.get_by_role("link", name="Drop").nth(1).click()
    tab.wait_for_url("**avoid=**")
    after = steps(tab)
    assert before[2] not in after
    assert (after[0], after[-1]) == (before[0], before[-1])
    assert analysed.chains() == []

    tab.get_by_role("button", name="Save chain").click()
    tab.wait_for_url("**/chains/K*")
    assert [[step.title for step in chain.stories] for chain in analysed.chains()] == [after]


def test_the_timeline_leads_to_events(tab, url):
    tab.goto(url)
    bubble = tab.locator("svg.wide .bubble").first
    address = bubble.get_attribute("href")
    bubble.locator("circle").click()
    tab.wait_for_url(f"**{address}")
    assert tab.locator(".kicker").text_content() == f"Event {address.rsplit('/')[-1]}"


@pytest.mark.parametrize("width", [360, 1000])
def test_pages_fit_the_window_and_labels_do_not_collide(tab, url, width):
    tab.set_viewport_size({"width": width, "height": 800})
    for page in ("events/E3", "stories", "story?id=s006", "connect", "chain?from=s006&to=s139&alternatives=2", ""):
        tab.goto(url + page)
        assert tab.evaluate("document.documentElement.scrollWidth") <= width, page
    boxes = [label.bounding_box() for label in tab.locator("svg:visible .bubble text").all()]
    assert len(boxes) > 3
    for one in boxes:
        assert 0 < one["x"] < width - one["width"]
        assert not any(one["x"] < other["x"] < one["x"] + one["width"] for other in boxes if other["y"] == one["y"])


def test_a_report_is_styled_with_no_server(tab, analysed, tmp_path):
    tab.goto(web.report(analysed, analysed.connect("s006", "s139"), tmp_path / "chain.html").as_uri())
    assert len(steps(tab)) > 3
    assert tab.locator(".steps").evaluate("list => getComputedStyle(list).listStyleType") == "none"


def test_markup_in_stories_is_shown_and_not_run(tab, marked_up):
    graph, start, goal = marked_up
    with web.serve(graph, port=0) as explorer:
        tab.goto(f"{explorer.url}chain?{urlencode({'from': start, 'to': goal})}")
        tab.locator(".steps h3 a").first.click()
        tab.wait_for_url("**/story?**")
        assert "<script>" in tab.locator("h1").inner_text()
        assert tab.locator("script, img").count() == 0
