from rich.cells import cell_len

from storygraph.cli.bidi import LEFT_TO_RIGHT_MARK, in_columns


def test_figures_are_kept_out_of_a_right_to_left_cell():
    table = "Name       About\nمصر   12   3\n東京   4"
    marked = in_columns(table)
    assert f"مصر{LEFT_TO_RIGHT_MARK}   12" in marked
    assert marked.replace(LEFT_TO_RIGHT_MARK, "") == table
    assert list(map(cell_len, marked.split("\n"))) == list(map(cell_len, table.split("\n")))
    assert in_columns("東京   4") == "東京   4"
