import gzip
from pathlib import Path

import storygraph


def test_a_format_1_store_opens_whole_and_carries_on(tmp_path, sample):
    """The file holds the sample's first 50 stories, analysed, with one chain and two more stories pending."""
    path = tmp_path / "old.db"
    path.write_bytes(gzip.decompress((Path(__file__).parent / "format-1.db.gz").read_bytes()))
    with storygraph.open(path) as graph:
        assert graph.status().items() >= {"stories": 52, "pending": 2, "events": 15, "concepts": 220}.items()
        assert graph.status()["settings"]["topics"] == 10
        assert [(e.id, e.size, e.first_story) for e in graph.events(limit=2)] == [("E3", 8, "s004"), ("E13", 6, "s040")]
        assert graph.explain("s008").story.novelty == 0.193403
        assert [step.id for step in graph.chain("K3549913c7a").stories] == ["s006", "s021", "s049"]
        before = {story.id: story.event for story in graph.stories() if story.event}

        assert graph.ingest(sample[:60]).known == 52
        assert graph.detect().analysed == 10
        assert before.items() <= {story.id: story.event for story in graph.stories()}.items()
