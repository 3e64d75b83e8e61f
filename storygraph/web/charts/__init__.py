"""Where each mark of a chart goes. The templates draw them as SVG.

Across, places are percentages, so a chart fills any width while its text keeps its size. Marks are packed for the
least width that a layout is shown at, and only gain room beyond it.
"""
