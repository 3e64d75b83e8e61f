import json
from dataclasses import replace

import pytest

import storygraph
from storygraph import NotFound
from storygraph.chains.markdown import as_markdown
from storygraph.cli.chain_output import print_chain
from storygraph.model.chain import Chain
from storygraph.workspace.chaining.keeping import delete_chain, save_chain

ENDS = "Storm Ysolde breaches Port Kessary sea wall", "Roake wins Estmarrow election"


@pytest.fixture
def chain(analysed):
    return analysed.connect(*ENDS, length=4, save=False)


def test_a_saved_chain_comes_back_the_same_and_only_once(analysed, chain):
    for _ in range(2):
        analysed.connect(*ENDS, length=4)
    assert analysed.chains() == [chain] == [analysed.chain(chain.id)]
    assert Chain.from_json(json.loads(json.dumps(chain.as_json()))) == chain
    assert analysed.score([chain.id]).minedge == chain.minedge


def test_a_busy_store_still_gives_the_chain(analysed, sample_db, caplog):
    with storygraph.open(sample_db) as other, other.session.writing():
        assert analysed.connect(*ENDS).links
    assert "not saved" in caplog.text
    assert not analysed.chains()


def test_a_given_chain_is_saved_as_it_is_although_the_store_has_changed(analysed, chain):
    steered = replace(chain, via=[chain.stories[1].id], avoid=["s050"])
    analysed.ingest([{"id": "new", "title": "Sea wall inquiry reopens", "published": "2024-04-01"}])
    analysed.detect()
    assert save_chain(analysed.session, steered) == steered == analysed.chain(chain.id)


def test_chains_are_named_and_deleted(analysed, chain):
    save_chain(analysed.session, chain, "Flood")
    analysed.connect(*ENDS, length=4)  # finding it again does not take its name away
    assert [saved.name for saved in analysed.chains()] == ["Flood"]
    assert save_chain(analysed.session, chain, "").name is None
    assert delete_chain(analysed.session, chain.id.lower()).id == chain.id
    assert not analysed.chains()
    with pytest.raises(NotFound):
        delete_chain(analysed.session, chain.id)


def test_a_removed_story_stays_in_no_saved_chain(analysed, chain):
    save_chain(analysed.session, chain)
    analysed.remove(chain.left_out[0].id)
    assert analysed.chain(chain.id).left_out == chain.left_out[1:]
    assert save_chain(analysed.session, chain).left_out == chain.left_out[1:]
    analysed.remove(chain.stories[1].id)
    assert not analysed.chains()
    with pytest.raises(NotFound):
        save_chain(analysed.session, chain)


def test_a_chain_from_the_first_release_loads_and_prints(chain, capsys):
    old = chain.as_json()
    for part, added in [
        ([old], ["verdict", "reason", "left_out", "bridges", "name", "via", "avoid"]),
        (old["stories"], ["sentence"]),
        (old["links"], ["reason", "chance"]),
    ]:
        for record, name in ((record, name) for record in part for name in added):
            del record[name]
    loaded = Chain.from_json(old)
    print_chain(loaded, scores=True)
    for text in capsys.readouterr().out, as_markdown(loaded, scores=True):
        assert loaded.stories[1].title[:30] in text and "random chains" in text and "Linked by" in text
        assert "Sound" not in text and "Doubtful" not in text
