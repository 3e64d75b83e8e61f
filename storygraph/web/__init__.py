"""The graph as pages: a local explorer, and reports to send."""

from storygraph.web.reports import Subject, report, report_html
from storygraph.web.server import Explorer, serve

__all__ = ["Explorer", "Subject", "report", "report_html", "serve"]
