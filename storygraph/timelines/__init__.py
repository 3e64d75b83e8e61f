"""Timelines: the turning points of a set of stories, each with its day, its report and one sentence."""
