import re
from collections import Counter

import pytest
from web_helpers import CHAIN, every_page, listed, steps, story_ids, texts

import storygraph
from storygraph.web.wording import href, when

MARCH = "since=2024-03-06&until=2024-03-28"


def event_links(pages):
    return [link for page in pages for link in page.xpath("//ol[@class='rows events']//h3/a/@href")]


def test_every_link_leads_to_a_page_in_plain_words_on_both_stores(read, analysed, any_db):
    analysed.connect("s006", "s139")
    analysed.copy(any_db)
    with storygraph.open(any_db) as graph:
        pages = read(graph).crawl(most=150)
    kinds = {address.split("?")[0].split("/")[1] for address in pages}
    lists = {"", "storylines", "events", "stories", "names", "connect", "chains", "concepts"}
    assert kinds == lists | {"story", "name", "timeline", "before", "after", "digest", "chain", "report"}
    for address, page in pages.items():
        said = " ".join(page.xpath("//body//text()[not(ancestor::details)]"))
        assert not re.findall(r"\b(?:[EST]\d+|s\d{3}|K[0-9a-f]{10}|minedge|[Nn]ovelty)\b|`| --\w|\de-\d", said), address


def test_the_home_page_opens_on_the_storylines(reader, analysed):
    page, storylines = reader.page("/"), analysed.storylines(limit=12)
    assert page.xpath("//main//h3/a/@href")[: len(storylines)] == [f"/storylines/{each.id}" for each in storylines]
    assert len(page.xpath("//svg[@class='stream']/path")) == len(storylines) > 1


def test_a_lane_is_fed_only_by_a_storyline_that_leads_to_it(reader, analysed):
    lanes = reader.page("/storylines").xpath("//figure//li")
    fed = [(lane.xpath(".//a/@href")[0], said) for lane in lanes for said in texts(lane, ".//*[@class='unseen']")]
    assert fed
    for link, said in fed:
        assert said in [f"Fed by {other.name}" for other in analysed.storyline(link.rsplit("/")[-1]).fed_by]


def test_one_search_finds_every_kind_of_thing(reader):
    page = reader.page("/", q="Kessary")
    assert texts(page, "//main/h2") == ["Storylines", "Names", "Events", "Stories"]
    assert texts(reader.page("/", q="zzzz"), "//h2") == ["Nothing matches"]


def test_a_storyline_has_its_timeline_and_its_events(reader, analysed):
    detail = analysed.storyline(analysed.storylines()[0].id)
    page, timeline = reader.page(f"/storylines/{detail.storyline.id}"), analysed.timeline(detail.storyline.id)
    assert texts(page, "//ol[@class='steps']//blockquote") == [e.sentence for e in timeline.entries if e.sentence]
    assert set(page.xpath("//ol[@class='branches']//a/@href")) <= {f"/events/{step.event}" for step in detail.steps}
    assert len(page.xpath("//ol[@class='branches']/li")) == min(20, len(detail.steps))
    assert len(steps(reader.follow(page, "Fewer entries"))) < len(timeline.entries)


def test_a_name_lists_the_stories_about_it_apart_from_those_that_mention_it(reader, analysed):
    name = next(name for name in analysed.names() if 0 < name.about < name.mentions)
    for mentions, found in ((None, {"about": name.text}), (1, {"name": name.text})):
        pages = every_page(reader, href("/name", text=name.text, mentions=mentions))
        shown = [story for page in pages for story in listed(page)]
        assert sorted(shown) == sorted(story.id for story in analysed.search(limit=None, **found))


def test_the_digest_steps_back_by_its_own_span(reader, analysed):
    assert texts(reader.page("/digest"), "//li//h3") == [news.headline for news in analysed.digest().entries]
    earlier = reader.follow(reader.page("/digest?since=2024-03-11&until=2024-03-17"), "Earlier")
    assert texts(earlier, "//h1") == ["The news of 4 – 10 Mar 2024"]
    assert not reader.page("/digest?until=0001-01-01").xpath("//a[@id='earlier']")


def test_a_story_and_its_event_say_what_led_to_them_and_what_came_next(reader, analysed):
    story = analysed.connect("s006", "s139", save=False).stories[2]
    event = analysed.event(story.event)
    for address, teller in ((f"/story?id={story.id}", story.id), (f"/events/{event.id}", event.broke)):
        page = reader.page(address)
        for heading, side in (("What led to this", analysed.before), ("What came next", analysed.after)):
            days = texts(page, f"//section[h2='{heading}']//p[@class='day']")
            assert days and days == [when(entry.date) for entry in side(teller, length=4).entries]


def test_paging_shows_every_event_and_story_once(reader, analysed, sample):
    links = event_links(every_page(reader, "/?sort=oldest"))
    assert sorted(links) == sorted(f"/events/{event.id}" for event in analysed.events())
    starts = [analysed.event(link.rsplit("/")[-1]).start for link in links]
    assert starts == sorted(starts)
    shown = [name for page in every_page(reader, "/stories") for name in listed(page)]
    assert sorted(shown) == sorted(story["id"] for story in sample)
    assert listed(reader.page("/stories?page=999")) == shown[(len(shown) - 1) // 25 * 25 :]


@pytest.mark.parametrize("address", ["/stories", f"/stories?q=port&{MARCH}", "/events", "/events?q=wall&min_size=2"])
def test_a_bar_opens_exactly_what_it_counts(reader, address):
    bars = reader.page(address).xpath("//svg[@class='wide']/a[@class='bar']")
    assert bars
    for bar in bars[::4]:
        found = reader.page(bar.get("href").partition("#")[0]).xpath("//ol[starts-with(@class, 'rows')]/li")
        assert len(found) == int(re.search(r": (\d+) ", bar.text_content())[1])


def test_a_bar_of_a_week_keeps_to_the_filter_and_a_bar_of_hours_leads_nowhere(read, graph):
    days = [f"{year}-{month:02}-{day:02}" for year in (2023, 2024) for month in (3, 9) for day in range(1, 15)]
    graph.ingest({"id": day, "title": f"Ferry notice {day}", "published": day} for day in days)
    graph.ingest({"title": f"Harbour fire {hour}", "published": f"2020-01-01T{hour:02}:00Z"} for hour in range(9))
    reader = read(graph)
    (bar, *_) = reader.page("/stories?since=2023-03-04").xpath("//svg[@class='wide']/a[@class='bar']")
    assert listed(reader.page(bar.get("href").partition("#")[0])) == ["2023-03-05", "2023-03-04"]
    assert {bar.tag for bar in reader.page("/stories?until=2020-01-01").xpath("//*[@class='bar']")} == {"g"}


def test_headings_and_charts_keep_to_the_filtered_days(reader, sample):
    inside = [story["id"] for story in sample if "2024-03-06" <= story["published"][:10] <= "2024-03-28"]
    assert sorted(name for page in every_page(reader, f"/stories?{MARCH}") for name in listed(page)) == sorted(inside)
    for path in ("/", "/events", "/stories", "/storylines"):
        page = reader.page(f"{path}?{MARCH}")
        assert "6 – 28 Mar 2024" in texts(page, "//*[@id='found']")[0]
        assert {tick.split()[1] for tick in texts(page, "//*[@class='tick']")} == {"Mar"}


def test_with_words_events_come_by_best_match_or_largest_first(reader):
    page = reader.page("/events", q="inquiry")
    assert "inquiry" in texts(page, "//main//li")[0].lower()
    sizes = list(map(int, texts(reader.follow(page, "Largest"), "//p[@class='size']/b")))
    assert sizes == sorted(sizes, reverse=True) != list(map(int, texts(page, "//p[@class='size']/b")))


def test_searching_the_stories_instead_keeps_the_dates(reader):
    page = reader.page(f"/events?q=zzzz&{MARCH}")
    assert page.xpath("//a[.='Search the stories instead']/@href") == [f"/stories?q=zzzz&{MARCH}"]


@pytest.mark.parametrize("path", ["/", "/storylines", "/events", "/stories", "/timeline"])
def test_from_later_than_to_is_named_as_the_cause(reader, path):
    assert (
        "is later than To" in texts(reader.page(f"{path}?since=2024-05-01&until=2024-03-01"), "//*[@role='alert']")[0]
    )


def test_an_event_leads_with_who_broke_it_and_lists_every_outlet_in_order(read, graph, sample):
    outlets, told = [f"Outlet {letter}" for letter in "QWERTYUIOPASDFGHJKL"], sample[5]
    retold = (
        told | {"id": name, "source": name, "published": f"2024-03-05T{hour:02}:00Z"}
        for hour, name in enumerate(outlets)
    )
    graph.ingest([*retold, *sample[60:]])
    graph.detect()
    page = read(graph).page(f"/events/{graph.explain('Outlet Q').story.event}")
    assert story_ids(page, "//section[@class='card lead']") == ["Outlet Q"]
    assert texts(page, "//*[@id='outlets']//b")[: len(outlets)] == outlets
    assert page.xpath("//*[@id='outlets']/details//li")


def test_a_story_says_in_one_sentence_why_it_is_new_or_old(reader, analysed):
    said = Counter()
    for story in analysed.stories()[::3]:
        (verdict,) = texts(reader.page("/story", id=story.id), "//p[starts-with(@class, 'verdict')]/b")
        said[verdict] += 1
        assert (verdict == "A copy:") == bool(story.copy_of)
        if not story.copy_of:
            assert (verdict == "Not breaking news:") == (story.kind != "report")
            assert verdict in ("New:", "Among the first:") or analysed.event(story.event).broke != story.id
    assert said["New:"] and said["A follow-up:"]


def test_reports_tied_on_their_first_day_are_not_follow_ups(read, graph, sample):
    told = sample[5] | {"published": "2024-03-05"}
    sentences = told["text"].split(". ")
    retold = {"id": "again", "title": f"{told['title']}, officials say", "text": f"{sentences[0]}. Crews are at work."}
    graph.ingest([told, told | retold, *sample[60:]])
    graph.detect()
    for name in (told["id"], "again"):
        assert "one of 2 reports" in texts(read(graph).page("/story", id=name), "//p[@class='verdict new']")[0]


def test_the_figures_of_a_story_are_behind_a_disclosure(reader, analysed):
    why, page = analysed.explain("s006"), reader.page("/story", id="s006")
    assert texts(page, "//details//*[@id='novelty']") == [f"{why.story.novelty:.2f}"]
    assert texts(page, "//details/table[@class='bars']//th") == list(why.weights)[:12]
    assert page.xpath("//a[starts-with(@href, '/concepts/')]/@href") == [f"/concepts/{c.id}" for c in why.concepts]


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
    assert bool(pages["/events"].xpath("//figure")) == any(dates)
    if len(dates) > 1:
        assert texts(read(graph).page("/chain?from=s006&to=s021"), "//h1")


@pytest.mark.parametrize(
    ("address", "status", "said"),
    [
        ("/nowhere", 404, "no page at this address"),
        ("/events/E9999", 404, "no event E9999"),
        ("/storylines/S9999", 404, "no storyline S9999"),
        ("/story?id=s999", 404, "No story has"),
        ("/story", 404, "No story has"),
        ("/before", 404, "No story has"),
        ("/name?text=Zzzz", 404, "No name is spelt"),
        ("/name", 404, "No name is spelt"),
        ("/chains/K1", 404, "no saved chain"),
        ("/chain?step=s006&step=gone", 404, "no longer in the archive"),
        ("/report/x", 404, "not the id of an event"),
        ("/?since=yesterday", 400, "must be a day"),
        ("/?page=-1", 400, "must be a whole number"),
        ("/?sort=colour", 400, "Events sort by"),
        ("/timeline?length=900", 400, "must be from 1 to"),
        ("/timeline?q=zzzz", 200, "No story is about"),
        ("/digest?since=2024-05-01&until=2024-03-01", 400, "later than"),
        ("/report?since=2024-05-01&until=2024-03-01", 400, "later than"),
        (f"{CHAIN}&length=900", 200, "No credible chain"),
    ],
)
def test_bad_addresses_are_explained(reader, address, status, said):
    assert said in reader.page(address, status).text_content()


def test_stories_stay_text_on_every_page(read, marked_up):
    graph, start, goal = marked_up
    graph.connect(start, goal)
    pages = read(graph).crawl(href("/chain", {"from": start, "to": goal}), most=150)
    assert any("/story?" in address for address in pages)
    for address, page in pages.items():
        assert not page.xpath("//script | //img | //@onerror"), address
        assert all(link.startswith(("/", "#", "data:,")) for link in page.xpath("//@href | //@action")), address
        assert not re.search("[\x1b\u202e]", page.text_content()), address
    assert "{{ 7 * 7 }} <script>" in read(graph).page("/story", id=start).text_content()
