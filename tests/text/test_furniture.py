import pytest

from storygraph.text.furniture import furniture, without_furniture

BEFORE, AFTER = "The ferry ran aground at dawn.", "Nobody was hurt, the harbour master said."


@pytest.mark.parametrize(
    "line",
    [
        "ADVERTISEMENT",
        "Advertisement:",
        "Story Continued Below",
        "Enlarge this image toggle caption Ida Voss/AP Ida Voss/AP",
        "( PHOTOS: Ten ferries that we loved)",
        "(Also on THE CRIER: Mayor opens a bakery)",
        "READ MORE: Otters return. What next?",
        "The ferry lies on its side. Divers wait. (AP Photo/Ida Voss)",
        "Gulls circle the wreck. Ida Voss/AFP/Getty Images",
        "A tug arrives. Hide Caption 1 of 2 The tug leaves. Hide Caption 2 of 2",
        "Ida Voss and Tom Reed contributed to this report.",
        "Lire aussi : Le retour des loutres",
    ],
)
def test_furniture_goes_and_the_article_stays(line):
    assert without_furniture(f"{BEFORE}\n\n{line}\n\n{AFTER}").split() == f"{BEFORE} {AFTER}".split()
    assert furniture(line)


@pytest.mark.parametrize(
    "sentence",
    [
        "Getty Images sued the ferry company on Monday.",
        "The firm was bought by Getty\nOil in May.",
        "Also on Monday, the harbour reopened.",
        "The advertisement angered the islanders.",
        "More than 40 cars were aboard: all were lost.",
        "Watch makers went on strike.",
        "She wrote that the island needs MORE ferries.",
    ],
)
def test_prose_that_resembles_furniture_stays(sentence):
    assert furniture(f"{BEFORE}\n\n{sentence}") == []


def test_a_pop_up_of_headlines_leaves_its_sentence_whole():
    card = " Ida Marie McVossOtters return to the bay Bakers end their strike MORE"
    assert without_furniture(f"Mayor Ida McVoss{card} resigned on Monday.") == "Mayor Ida McVoss resigned on Monday."


def test_an_article_without_line_breaks_is_not_taken_for_a_caption_or_a_teaser():
    article = "Watch: " + f"{BEFORE} " * 40
    assert without_furniture(f"{article}(AP Photo/Ida Voss) {AFTER}").startswith(article)
