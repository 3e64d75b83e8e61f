"""Everything that the first release's manual names still works."""

import json
import shlex
import threading
from datetime import date
from inspect import signature
from urllib.request import urlopen

import pytest
import typer
from typer.testing import CliRunner

import storygraph
from storygraph import web
from storygraph.cli.app import build_app
from storygraph.reading import ReadOptions

READING = """--language --date-order --timezone --encoding --format --id-column --title-column --text-column
    --date-column --source-column --url-column --json --db"""
LISTING = "--limit -n --json --db"
OPTIONS = {
    "demo": "--output -o --keep --serve --port",
    "ingest": READING,
    "detect": "--rebuild --online --no-online --scheme --reduce --proportion -p --topics --sweeps --threshold"
    " --json --db",
    "connect": "--length --via --avoid --alternatives --method --max-distance --clique --brief --markdown --json --db",
    "watch": f"--every --once {READING}",
    "events": f"--sort --min-size --since --until {LISTING}",
    "stories": f"--event --first --since --until {LISTING}",
    "show": "--json --db",
    "search": f"--since --until {LISTING}",
    "topics": LISTING,
    "status": "--json --db",
    "score": "--influence --k-total --k-trans --theta --brief --markdown --json --db",
    "chains": "--markdown --json --db",
    "concepts": LISTING,
    "serve": "--port --open --db",
    "report": "--output -o --db",
    "export": "--output -o --format --labels --event --chain --words --since --until --db",
    "browse": "--query --list --save --browser --open --no-open --db --json",
    "evaluate": "--labels --scheme --compare --plot --json --db",
    "remove": "--ingest --db",
    "copy": "--db --json",
}
STORY = "id title text published precision source url copy_of meta event first novelty"
EVENT = "id label headline words size start end outlets first_story tied typical_story"
CHAIN = "id method stories links minedge rank dispersion redundancy alternatives"
FIELDS = {
    "stories --first --since 2024-05-01": STORY,
    "search sea wall": STORY,
    "events oyster --sort oldest": EVENT,
    "show storm breaches sea wall": f"{STORY} copies nearest new_words old_words weights topics concepts",
    "show E3": f"{EVENT} stories",
    "topics": "id words share",
    "concepts": "id terms support",
    "status": "stories copies pending words events concepts chains format language settings ingests",
    "ingest SAMPLE": "number added revised known copies skipped",
    "detect": "analysed new_events events concepts",
    "connect s006 s139 --length 5 --avoid strike --alternatives 1": CHAIN,
    "connect 'Port Kessary shut to cargo' 'Norhaldt buys Voltmarra'": CHAIN,
    "connect 'Port Kessary shut to cargo' 'Norhaldt buys Voltmarra' --length 5 --avoid strike": CHAIN,
    "connect 'storm breaches sea wall' 'Roake wins election' --alternatives 2": CHAIN,
    "connect 'port shut to cargo' 'battery maker sold'": CHAIN,
    "score s006 s021 s139 --influence walk": CHAIN,
}
PARAMETERS = {
    "ingest": "language options",
    "detect": "rebuild scheme reduce proportion topics sweeps threshold online",
    "stories": "event first since until limit offset",
    "search": "words since until limit offset",
    "events": "words since until min_size sort limit offset",
    "concepts": "words",
    "connect": "length via avoid alternatives method max_distance clique save",
    "score": "influence k_total k_trans theta",
    "evaluate": "labels schemes",
    "graph": "event chain stories labels",
    "export": "output what format",
    "copy": "target",
    "remove": "ingest",
    "watch": "tell stop",
}
APP = build_app()


@pytest.mark.parametrize("command", OPTIONS)
def test_options(command):
    parameters = typer.main.get_command(APP).commands[command].params
    assert set(OPTIONS[command].split()) <= {name for p in parameters for name in (*p.opts, *p.secondary_opts)}


@pytest.mark.parametrize("line", FIELDS)
def test_json_fields(sample_db, sample_path, line):
    result = CliRunner().invoke(
        APP, [*shlex.split(line.replace("SAMPLE", shlex.quote(sample_path))), "--json", "--db", sample_db]
    )
    found = json.loads(result.stdout.splitlines()[0])
    assert set(FIELDS[line].split()) <= found.keys()
    if "links" in found:
        assert {"id", "title", "published", "source", "url", "event", "event_label", "event_size"} <= found["stories"][
            0
        ].keys()
        link = "distance words names concept concept_support weak sentences strength active"
        assert set(link.split()) <= found["links"][0].keys()


@pytest.mark.parametrize("method", PARAMETERS)
def test_keywords(graph, method):
    assert set(PARAMETERS[method].split()) <= signature(getattr(graph, method)).parameters.keys()


def test_python_calls(analysed, sample_path, tmp_path):
    graph = analysed
    result = graph.ingest(
        [{"Kop": "Brug dicht", "date": "4/3/2024"}], options=ReadOptions(title="Kop", date_order="dmy")
    )
    assert (result.added, result.errors) == (1, [])
    assert [graph.event(name).headline for name in graph.detect().new_events] == ["Brug dicht"]
    assert graph.remove(ingest=result.number) == 1
    event = graph.events("Ysolde", until=date(2024, 2, 29))[0]
    assert graph.stories(event=event.id)[0].first
    why = graph.explain("s008")
    assert why.nearest.id and "Netherquay" in why.old_words
    chain = graph.connect("storm breaches sea wall", "Roake wins election", length=5)
    assert len(chain.links) == 4
    assert graph.score([step.id for step in chain.stories]).minedge == chain.minedge
    assert [saved.id for saved in graph.chains()] == [graph.chain(chain.id).id]
    with pytest.raises(storygraph.NoChain, match="No credible chain") as refusal:
        graph.connect("comet", "oyster ban lifted")
    assert refusal.value.reason and refusal.value.forward and refusal.value.backward
    assert graph.concept(graph.concepts()[0].id).stories and graph.topics()
    assert [found.scheme for found in graph.evaluate("event", ["lgt"])] == ["blend", "lgt"]
    assert graph.graph(chain=chain.id, labels=["Story", "Chain"]).number_of_nodes() == 6
    assert graph.export(tmp_path / "stories.csv") == graph.copy(tmp_path / "copy.db").stories == 150
    assert web.report(graph, chain, tmp_path / "chain.html").name == "chain.html"
    (stop := threading.Event()).set()
    assert graph.watch(sample_path, tell=print, stop=stop).added == 0


def test_explorer_addresses(analysed):
    chain = analysed.connect("s006", "s139")
    addresses = [
        "?q=storm&since=2024-02-01&until=2024-03-01&min_size=2&sort=newest&page=1",
        "events/E3",
        "stories?q=oyster&since=2024-01-01&until=2024-12-31",
        "story?id=s008",
        f"concepts/{analysed.concepts()[0].id}",
        "connect",
        "chain?from=s006&to=s139&via=s021&avoid=s049&length=5&alternatives=1",
        f"chains/{chain.id}",
    ]
    with web.serve(analysed, 0) as explorer:
        for address in addresses:
            with urlopen(f"{explorer.url.rstrip('/')}/{address}") as page:
                assert page.status == 200, address
