import pytest

from storygraph.model.story import Story
from storygraph.text.languages import language_name
from storygraph.text.recognising import recognise

SENTENCES = {
    "english": "The harbour bridge was closed on Monday after a barge hit one of its piers.",
    "german": "Die Hafenbrücke wurde am Montag gesperrt, nachdem ein Frachter einen Pfeiler gerammt hatte.",
    "french": "Le pont du port a été fermé lundi après qu'une péniche a heurté une de ses piles.",
    "spanish": "El puente del puerto quedó cerrado el lunes después de que una barcaza chocara contra un pilar.",
    "russian": "Мост в порту закрыли в понедельник после того, как баржа врезалась в одну из его опор.",
    "ukrainian": "Міст у порту закрили в понеділок після того, як баржа врізалася в одну з його опор.",
    "arabic": "أغلقت السلطات جسر الميناء يوم الاثنين بعد أن اصطدمت سفينة بأحد أعمدته.",
    "chinese": "港口大桥星期一被一艘货船撞坏，交通部门已经封闭了大桥。",
    "japanese": "月曜日、貨物船が橋脚に衝突したため、港の橋が通行止めになりました。",
    "thai": "สะพานท่าเรือถูกปิดเมื่อวันจันทร์หลังจากเรือบรรทุกสินค้าชนตอม่อ",
    "vietnamese": "Cây cầu ở cảng đã bị đóng cửa hôm thứ Hai sau khi một sà lan đâm vào trụ cầu.",
}
HEADLINES = [
    "Die Hard sequel dies",
    "La Paz mayor quits",
    "Rio de Janeiro port shut",
    "Van der Berg wins",
    "Q3 EPS 12c",
]


def test_each_story_of_a_mixed_batch_gets_its_own():
    assert recognise([Story(text=text) for text in SENTENCES.values()], None) == list(SENTENCES)


@pytest.mark.parametrize("usual", [None, "english", "german", "russian"])
def test_a_sentence_alone_is_recognised_in_any_store(usual):
    assert [recognise([Story(text=text)], usual)[0] for text in SENTENCES.values()] == list(SENTENCES)


def test_short_english_headlines_stay_english():
    stories = [Story(title=title) for title in HEADLINES]
    assert {*recognise(stories, None), *(recognise([story], None)[0] for story in stories)} == {"english"}


def test_a_story_that_shows_no_language_follows_its_outlet_its_batch_or_the_store():
    mute = Story(title="Hamburg 2:1", source="Anzeiger")
    german, english = (Story(text=SENTENCES[name], source=name) for name in ("german", "english"))
    assert recognise([mute], "german") == ["german"]
    assert recognise([mute, german, german], None)[0] == "german"
    assert (
        recognise([mute, *[english] * 9, *[Story(text=german.text, source="Anzeiger")] * 5], "english")[0] == "german"
    )


def test_the_exports_field_decides_unless_it_names_no_language():
    stories = [Story(text=SENTENCES["german"], language=label) for label in ("nl-BE", "unknown", "und", "")]
    assert recognise(stories, None) == ["dutch", "german", "german", "german"]


@pytest.mark.parametrize("label", ["de", "DE", "de-AT", "de_CH", "deu", "ger", "German", "Deutsch"])
def test_labels_of_a_language(label):
    assert language_name(label) == "german"


def test_any_characters_can_be_read():
    assert recognise([Story(text="\x00\x85\ud800\uffff\U0001fffe é"), Story()], None) == ["english", "english"]


def test_a_store_counts_its_languages_and_searches_them_all(graph):
    graph.ingest([{"id": name, "text": text} for name, text in SENTENCES.items()])
    assert {story.id: story.language for story in graph.stories()} == {name: name for name in SENTENCES}
    for words, name in [
        ("bridges", "english"),
        ("Pfeilers", "german"),
        ("баржи опоры", "russian"),
        ("交通", "chinese"),
    ]:
        assert graph.search(words)[0].id == name
    graph.remove(*(name for name in SENTENCES if name != "thai"))
    assert graph.status()["language"] == "thai"
