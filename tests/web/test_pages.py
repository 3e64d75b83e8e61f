import re
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

import storygraph

CHAIN = "/chain?from=s006&to=s139"


def texts(page, path):
    return [" ".join(node.text_content().split()) for node in page.xpath(path)]


def story_ids(page, within):
    return [parse_qs(urlsplit(link).query)["id"][0] for link in page.xpath(f"//*[@class='{within}']//h3/a/@href")]


def every_page(reader, address):
    page = reader.page(address)
    yield page
    while page.xpath("//a[@rel='next']"):
        yield (page := reader.follow(page, "Next"))


def test_every_link_leads_to_a_page_on_both_stores(read, analysed, any_db):
    analysed.connect("s006", "s139")
    analysed.copy(any_db)
    with storygraph.open(any_db) as graph:
        pages = read(graph).crawl(most=100)
    kinds = {address.split("?")[0].split("/")[1] for address in pages}
    assert kinds == {"", "events", "stories", "story", "concepts", "connect", "chain", "chains", "report"}


def test_paging_shows_every_event_and_story_once(reader, analysed, sample):
    links = [link for page in every_page(reader, "/?sort=oldest") for link in page.xpath("//li//h3/a/@href")]
    assert links == [f"/events/{event.id}" for event in analysed.events(sort="oldest")]
    shown = [name for page in every_page(reader, "/stories") for name in story_ids(page, "rows")]
    assert sorted(shown) == sorted(story["id"] for story in sample)
    assert story_ids(reader.page("/stories?page=999"), "rows") == shown[-25:]


def test_filters_and_the_chart_agree_with_the_sample(reader, sample):
    march = [story["id"] for story in sample if story["published"].startswith("2024-03")]
    pages = list(every_page(reader, "/stories?since=2024-03-01&until=2024-03-31"))
    assert sorted(name for page in pages for name in story_ids(page, "rows")) == sorted(march)
    bars = texts(pages[0], "//svg[@class='wide']/a/title")
    assert sum(int(re.search(r": (\d+) stor", bar)[1]) for bar in bars) == len(march)


def test_events_about_the_words_come_before_larger_ones_that_mention_them(reader):
    assert "oyster" in texts(reader.page("/", q="oyster"), "//li//h3")[0].lower()
    assert "inquiry" in " ".join(texts(reader.page("/", q="inquiry"), "//main//li")[:1]).lower()
    assert texts(reader.page("/", q="zzzz"), "//h2") == ["No event matches"]


def test_an_event_and_a_story_show_what_was_found(reader, analysed):
    why = analysed.explain("s006")
    event = analysed.event(why.story.event)
    page = reader.page(f"/events/{event.id}")
    assert story_ids(page, "rows") == [story.id for story in analysed.stories(event=event.id)]
    assert story_ids(page, "card") == [event.first_story]
    assert texts(page, "//aside//th") == list(event.outlets)
    page = reader.page("/story", id="s006")
    assert texts(page, "//p[@class='figure']/b") == [f"{why.story.novelty:.2f}"]
    assert texts(page, "//aside//th") == list(why.weights)[:12]
    assert {topic.id for topic in why.topics} <= set(texts(page, "//th"))
    assert page.xpath("//a[starts-with(@href, '/concepts/')]/@href") == [f"/concepts/{c.id}" for c in why.concepts]


def test_the_activation_chart_draws_the_programs_solution(reader, analysed):
    links = analysed.connect("s006", "s139", save=False).links
    bands = reader.page(CHAIN).xpath("//table[contains(@class, 'activations')]//rect")
    assert len(bands) >= len(links)
    for band in bands:
        word, step = re.match(r"(.*), step (\d+)", band.text_content()).groups()
        assert float(band.get("height")) == pytest.approx(max(1, 20 * links[int(step) - 1].active[word]), abs=0.06)
        assert float(band.get("x")[:-1]) == pytest.approx(100 * (int(step) - 1) / len(links), abs=0.01)


def test_a_pinned_step_survives_shortening(reader):
    page = reader.page(CHAIN)
    steps = story_ids(page, "steps")
    page = reader.follow(page, "Pin", 1)
    while (length := len(story_ids(page, "steps"))) > 3:
        page = reader.follow(page, "Shorter")
        shorter = story_ids(page, "steps")
        assert steps[2] in shorter and len(shorter) < length
        assert bool(page.xpath("//p[@class='notice']")) == (len(shorter) < length - 1)  # a shortfall is admitted
    assert story_ids(page, "steps") == [steps[0], steps[2], steps[-1]]
    assert not page.xpath("//a[@title='Shorter']/@href")
    assert story_ids(reader.follow(page, "Reset"), "steps") == steps


def test_a_dropped_step_is_not_replaced_by_the_same_news_and_can_be_restored(reader, analysed):
    whole, stories = reader.page(CHAIN), {story.id: story for story in analysed.stories()}
    steps = story_ids(whole, "steps")
    for number, dropped in enumerate(map(stories.get, steps[1:-1])):
        page = reader.follow(whole, "Drop", number)
        for story in map(stories.get, story_ids(page, "steps")[1:-1]):
            assert (story.event, story.published.date()) != (dropped.event, dropped.published.date())
    assert story_ids(reader.follow(page, "Restore"), "steps") == steps


def test_an_alternative_can_be_adopted(reader):
    page = reader.follow(reader.page(CHAIN), "Alternatives")
    offered = texts(page, "//div[@class='alternatives']/section[1]//li/a")
    assert offered != texts(page, "//ol[@class='steps']//h3")
    assert texts(reader.follow(page, "Use this chain"), "//ol[@class='steps']//h3") == offered


def test_new_words_replace_a_choice_that_they_no_longer_find(reader):
    page = reader.page("/connect?from=s006&to=s139&to_words=oyster+ban+lifted+clean+tests&go=1")
    assert page.xpath("//input[@checked]/@value") == ["s006", "s135"]


def test_no_chain_is_explained(read, graph):
    graph.ingest({"id": "a", "title": "Volcano erupts overnight"}, {"id": "b", "title": "Pianist wins prize"})
    graph.detect()
    assert texts(read(graph).page("/chain?from=a&to=b"), "//h2")[0] == "No credible chain"
    assert "Both ends" in read(graph).page("/chain?from=a&to=a").text_content()


def test_pages_follow_the_store_from_empty_to_analysed(read, graph, sample):
    reader = read(graph)
    assert "storygraph ingest" in reader.page("/").text_content()
    with storygraph.open(graph.session.store.address) as other:
        other.ingest(sample[:20])
        assert "storygraph detect" in reader.page("/").text_content()
        assert "/story?id=s020" in reader.crawl("/stories")
        other.detect()
        other.ingest(sample[20:23])
    assert "3 stories are not analysed yet" in reader.page("/").text_content()
    assert "/story?id=s023" in reader.crawl("/stories")


@pytest.mark.parametrize("dates", [[None] * 30, ["2024-03-01"], ["1701-01-01", None, "2024-03-01T10:00:00Z"] * 10])
def test_odd_dates(read, graph, sample, dates):
    graph.ingest([story | {"published": date} for story, date in zip(sample, dates)])
    graph.detect()
    pages = read(graph).crawl()
    assert bool(pages["/"].xpath("//figure")) == any(dates)
    if len(dates) > 1:
        assert texts(read(graph).page("/chain?from=s006&to=s021"), "//h1")


@pytest.mark.parametrize(
    ("address", "status", "said"),
    [
        ("/nowhere", 404, "no page at this address"),
        ("/events/E9999", 404, "no event E9999"),
        ("/story?id=s999", 404, "No story has"),
        ("/story", 404, "No story has"),
        ("/chains/K1", 404, "no saved chain"),
        ("/report/x", 404, "not the id of an event"),
        ("/?since=yesterday", 400, "must be a day"),
        ("/?page=-1", 400, "must be a whole number"),
        ("/?sort=colour", 400, "Events sort by"),
        (f"{CHAIN}&length=900", 200, "No credible chain"),
    ],
)
def test_bad_addresses_are_explained(reader, address, status, said):
    assert said in reader.page(address, status).text_content()


def test_stories_stay_text_on_every_page(read, marked_up):
    graph, start, goal = marked_up
    graph.connect(start, goal)
    pages = read(graph).crawl(f"/chain?{urlencode({'from': start, 'to': goal})}", most=100)
    assert any("/story?" in address for address in pages)
    for address, page in pages.items():
        assert not page.xpath("//script | //img | //@onerror"), address
        assert all(link.startswith(("/", "#", "data:,")) for link in page.xpath("//@href | //@action")), address
        assert not re.search("[\x1b\u202e]", page.text_content()), address
    assert "{{ 7 * 7 }} <script>" in read(graph).page("/story", id=start).text_content()
