import lxml.html
from web_helpers import texts


def shown(result):
    return lxml.html.fromstring(result._repr_html_())


def test_results_show_as_tables_and_pictures(analysed):
    storylines, timeline, chain = analysed.storylines(), analysed.timeline(), analysed.connect("s006", "s139")
    detail = analysed.storyline(storylines[0].id)
    expected = [
        (storylines, [each.name for each in storylines]),
        (storylines[0], [storylines[0].name]),
        (timeline, [entry.headline for entry in timeline.entries if not entry.recalled]),
        (chain, [step.title for step in chain.stories]),
        (detail, [max(detail.steps, key=lambda step: step.size).headline]),
    ]
    for result, headlines in expected:
        cell = shown(result)
        assert set(headlines) <= set(texts(cell, "//h3"))
        assert cell.xpath("//svg") and not cell.xpath("//a[starts-with(@href, '/')] | //script | //form")


def test_an_empty_list_is_left_to_print_as_text(analysed):
    assert analysed.storylines(limit=0)._repr_html_() is None


def test_stories_stay_text(marked_up):
    graph, start, goal = marked_up
    for result in (graph.connect(start, goal), graph.timeline(), graph.digest(days=30)):
        assert "<script>" in shown(result).text_content()
        assert not shown(result).xpath("//script | //img | //a[starts-with(@href, 'javascript')]")
