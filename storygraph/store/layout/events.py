"""Counts, topics and events."""

import numpy as np

from storygraph.store.tables import Column, Lists

# Boilerplate is left out, and a story's terms are in the order of their keys.
COUNTS = Lists("story.counts", [("term", "<i4"), ("count", "<u2"), ("emphasis", "u1")], rows=32)
WEIGHTS = Lists("story.weights", "<f4", rows=32)  # one for each of its counts
DF = Column("term.df", "<i4")  # how many analysed stories count it

TOPIC_TOKENS = [("topic", "<u2"), ("tokens", "<i4")]
STORY_TOPICS = Lists("story.topics", TOPIC_TOKENS, rows=256)
WORD_TOPICS = Lists("term.topics", TOPIC_TOKENS, rows=512)
TOPIC_SIZE = Column("topic.size", "<i8")  # tokens
TOPIC_TERMS = Lists("topic.terms", "<i4", rows=128)  # its most telling, best first

EVENT = Column("story.event", "<i4")  # 0 while the story is pending
FORMER_EVENT = Column("story.former_event", "<i4")  # a pending story's event before it was corrected or rebuilt
NOVELTY = Column("story.novelty", "<f4", 1)
NEAREST = Column("story.nearest", "<i4", -1)  # the most similar earlier story, which may since have been removed
MEANING = Lists("story.meaning", "<f2", rows=64)  # from the sentence model, for the stories that it had to read

MEMBERS = Lists("event.members", "<i4", rows=256)  # in story order, copies included
SIZE = Column("event.size", "<i4")  # 0 once it is gone
FIRST = Column("event.first", "<i4", -1)
START = Column("event.start", "<f8", np.nan)
END = Column("event.end", "<f8", np.nan)
