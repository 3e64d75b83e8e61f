"""Exports, folders and feeds to stories. Each format's library is imported when a file needs it."""

from storygraph.reading.options import DATE_ORDERS, FORMATS, ReadOptions, Skipped
from storygraph.reading.sources import read, read_bytes, read_records

__all__ = ["DATE_ORDERS", "FORMATS", "ReadOptions", "Skipped", "read", "read_bytes", "read_records"]
