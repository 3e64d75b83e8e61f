"""Picking two ends, steering a chain, and keeping it."""

import re
from urllib.parse import urlencode

import pytest
from web_helpers import CHAIN, steps, texts


def pinned(page):
    return [steps(page)[int(name.split("-")[1]) - 1] for name in page.xpath("//a[.='Pinned']/@id")]


def headlines(page):
    return texts(page, "//ol[@class='steps']//h3")


def submitted(reader, page, form, **fields):
    """The page that a form leads to, with some of its fields filled in."""
    (form,) = page.xpath(form)
    kept = [(name, value) for name, value in form.form_values() if name not in fields]
    return reader.page(f"{form.action.partition('#')[0]}?{urlencode([*kept, *fields.items()])}")


@pytest.fixture(params=["found", "adopted", "saved"])
def shown(request, reader):
    """The page of a chain, reached in each way that there is. Its ends have more than one route between them."""
    page = reader.page("/chain?from=s016&to=s140")
    if request.param != "found":
        page = reader.follow(reader.follow(page, "Alternatives"), "Use this chain")
    return reader.submit(page, "Save chain") if request.param == "saved" else page


def test_the_activation_chart_draws_the_programs_solution(reader, analysed):
    links = analysed.connect("s006", "s139", save=False).links
    bands = reader.page(CHAIN).xpath("//table[contains(@class, 'activations')]//rect")
    assert len(bands) >= len(links)
    for band in bands:
        word, step = re.match(r"(.*), step (\d+)", band.text_content()).groups()
        assert float(band.get("height")) == pytest.approx(max(1, 20 * links[int(step) - 1].active[word]), abs=0.06)
        assert float(band.get("x")[:-1]) == pytest.approx(100 * (int(step) - 1) / len(links), abs=0.01)


def test_pinning_and_unpinning_change_no_step(reader, shown):
    before = steps(shown)
    for number in range(2, len(before)):
        (address,) = shown.xpath(f"//a[@id='pin-{number}']/@href")
        page = reader.page(address.partition("#")[0])
        assert steps(page) == before
        assert set(pinned(page)) == set(pinned(shown)) ^ {before[number - 1]}


def test_a_pinned_step_survives_shortening(reader):
    page = reader.page(CHAIN)
    whole = steps(page)
    page = reader.follow(page, "Pin", 1)
    while (length := len(steps(page))) > 3:
        page = reader.follow(page, "Shorter")
        assert whole[2] in steps(page) and len(steps(page)) < length
        assert bool(page.xpath("//p[@class='notice']")) == (len(steps(page)) < length - 1)  # a shortfall is admitted
    assert steps(page) == [whole[0], whole[2], whole[-1]]
    assert not page.xpath("//a[@title='Shorter']/@href")
    assert steps(reader.follow(page, "Reset")) == whole


def test_a_dropped_step_goes_and_restore_brings_the_chain_back(reader, shown):
    whole = steps(shown)
    for number, dropped in enumerate(whole[1:-1]):
        page = reader.follow(shown, "Drop", number)
        assert dropped not in steps(page)
        assert steps(reader.follow(page, "Restore")) == whole


def test_alternatives_leave_the_chain_on_the_screen_and_in_the_download(reader, shown):
    page = reader.follow(shown, "Alternatives")
    assert steps(page) == steps(shown)
    assert headlines(reader.follow(page, "Download report")) == headlines(shown)
    offered = texts(page, "//div[@class='alternatives']/section[1]//li/a")
    assert offered and offered != headlines(page)
    assert headlines(reader.follow(page, "Use this chain")) == offered


@pytest.mark.parametrize(
    ("story", "button"), [("s070", "Add"), ("s001", "Add as the start"), ("s150", "Add as the end")]
)
def test_any_story_can_be_added_and_the_other_steps_stay(reader, shown, story, button):
    page = reader.follow(submitted(reader, shown, "//*[@id='add']/form", add=story), button)
    assert steps(page) == sorted([*steps(shown), story])


def test_saving_keeps_the_chain_on_the_screen_whatever_the_store_has_become(reader, analysed, sample):
    page = reader.page("/chain?" + urlencode({"step": ["s006", "s070", "s139"]}, doseq=True))
    analysed.ingest(story | {"id": f"new{story['id']}", "text": story["text"][:200]} for story in sample[::2])
    analysed.detect()
    assert steps(reader.submit(page, "Save chain")) == steps(page) != steps(reader.page(CHAIN))
    assert [[step.id for step in chain.stories] for chain in analysed.chains()] == [steps(page)]


def test_a_chain_that_has_lost_a_story_is_not_saved(reader, analysed):
    page = reader.page(CHAIN)
    analysed.remove(steps(page)[2])
    assert "no longer in the archive" in reader.submit(page, "Save chain", 404).text_content()
    assert analysed.chains() == []


def test_saving_and_changing_the_ends_keep_pins_and_drops(reader):
    page = reader.follow(reader.follow(reader.page(CHAIN), "Drop", 1), "Pin", 0)
    pins, drops = pinned(page), texts(page, "//ul[@class='choices']//bdi")
    assert len(pins) == len(drops) == 1
    reader.submit(page, "Save chain")
    saved = reader.page(reader.page("/connect").xpath("//h3/a/@href")[0])
    picker = reader.follow(saved, "Change ends")
    for each in (saved, submitted(reader, picker, "//main/form", to="s140", go=1)):
        assert (pinned(each), texts(each, "//ul[@class='choices']//bdi")) == (pins, drops)
    beyond = reader.page(f"{CHAIN}&via=s150")
    assert "not fall between these ends" in beyond.text_content() and not pinned(beyond)


def test_saved_chains_can_be_named_told_apart_and_deleted(reader, analysed):
    first = reader.submit(reader.page(CHAIN), "Save chain")
    reader.submit(reader.follow(reader.page(CHAIN), "Drop", 1), "Save chain")
    assert len(set(texts(reader.page("/connect"), "//main/ol/li"))) == 2
    named = reader.submit(first, "Rename", name="  The <b>flood</b> ")
    assert texts(reader.page("/connect"), "//main/ol//h3")[0] == "The <b>flood</b>"
    assert "The chain was deleted" in reader.submit(named, "Delete this saved chain").text_content()
    assert [chain.name for chain in analysed.chains()] == [None]


def test_a_pasted_address_finds_its_own_story_or_none(read, graph, sample):
    graph.ingest([story | {"url": f"https://news.example/port/{story['id']}"} for story in sample[:30]])
    graph.detect()
    page = read(graph).page("/connect", from_words="http://news.example/port/s020?utm_source=mail")
    assert page.xpath("//input[@name='from']/@value") == page.xpath("//input[@checked]/@value") == ["s020"]
    page = read(graph).page("/connect", from_words="https://news.example/port/storm-ysolde")
    assert not page.xpath("//input[@name='from']") and "No story in the archive has that address" in page.text_content()


def test_only_a_clear_match_is_chosen_and_it_is_shown_before_it_is_used(reader):
    page = reader.page("/connect?from=s006&to=s139&to_words=oyster+ban+lifted+after+clean+tests&go=1")
    assert page.xpath("//input[@checked]/@value") == ["s006", "s135"]
    assert "Check the stories" in texts(page, "//*[@role='alert']")[0]
    page = reader.page("/connect?from_words=mayor+opens+giraffe+sanctuary")
    assert page.xpath("//input[@name='from']") and not page.xpath("//input[@checked]")
    assert "No story is a clear match" in page.text_content()


def test_suggestions_for_an_end_came_of_the_start(reader, analysed):
    offered = reader.page("/connect?from=s006").xpath("//input[@name='to']/@value")
    assert offered and set(offered) <= {entry.story for entry in analysed.after("s006", length=7).entries}


def test_the_picker_has_more_and_dates(reader, sample):
    days = {story["id"]: story["published"][:10] for story in sample}
    few, more = (reader.page(f"/connect?from_words=port{rest}") for rest in ("", "&more=from"))
    assert 6 == len(few.xpath("//input[@name='from']")) < len(more.xpath("//input[@name='from']"))
    late = reader.page("/connect?from_words=port&from_since=2024-05-01").xpath("//input[@name='from']/@value")
    assert late and min(map(days.get, late)) >= "2024-05-01"


def test_a_missing_end_and_swapped_ends_are_pointed_out(reader):
    assert texts(reader.page("/connect?from=s006&go=1"), "//*[@role='alert']") == ["Choose an end first."]
    assert texts(reader.page("/connect?go=1"), "//*[@role='alert']") == ["Choose a start and an end first."]
    assert "The ends were swapped" in reader.page("/connect?from=s139&to=s006&go=1").text_content()
    assert "were swapped" not in reader.page(CHAIN).text_content()


def test_no_chain_is_explained(read, graph):
    graph.ingest({"id": "a", "title": "Volcano erupts overnight"}, {"id": "b", "title": "Pianist wins prize"})
    graph.detect()
    assert texts(read(graph).page("/chain?from=a&to=b"), "//h2")[0] == "No credible chain"
    assert "Both ends" in read(graph).page("/chain?from=a&to=a").text_content()
