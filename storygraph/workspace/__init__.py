"""Where algorithms meet a store. Each job is a file of plain functions, and `facade` makes them the Python API."""
