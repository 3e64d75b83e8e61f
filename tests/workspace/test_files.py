"""What an export may overwrite, and what it says about Excel."""

import io

import pytest
from reading_helpers import ROWS, as_csv

from storygraph.errors import UsageError
from storygraph.workspace.sharing.export_formats import EXCEL_CELL, write_csv


def test_a_file_within_an_ingested_folder_is_not_replaced_from_anywhere(graph, tmp_path, monkeypatch):
    (source := tmp_path / "inbox" / "march" / "a.csv").parent.mkdir(parents=True)
    source.write_bytes(content := as_csv(ROWS).encode())
    monkeypatch.chdir(tmp_path)
    graph.ingest("inbox")
    monkeypatch.chdir(source.parent)
    with pytest.raises(UsageError, match="folder that the stories were ingested from"):
        graph.export("a.csv")
    assert source.read_bytes() == content and graph.export("b.csv") == 2


@pytest.mark.parametrize("excess", [0, 1])
def test_a_cell_too_long_for_excel_is_whole_and_pointed_out(caplog, excess):
    text = "x" * (EXCEL_CELL + excess)
    write_csv(stream := io.BytesIO(), ["text"], [{"text": text}], for_excel=True)
    assert text.encode() in stream.getvalue() and ("Excel" in caplog.text) == bool(excess)
