"""Storylines, the events' profiles that they are found from, and LEADS_TO."""

import numpy as np

from storygraph.model.storyline import ENTRY, LEAD_TERMS, LEADS, TRAITS
from storygraph.store.index import Index
from storygraph.store.tables import Column, Lists, Texts

PROFILE = Lists("event.profile", ENTRY, rows=64)  # heaviest term first
PROFILE_TRAITS = Column("event.traits", TRAITS)
BY_TERM = Index("events.by_term")  # a profile's heaviest terms, each with its season. Some entries are out of date

STORYLINE = Column("event.storyline", "<i4")  # 0 for an event in none
ANCHORED = Column("event.anchors", "<i4")  # the storyline whose ANCHOR it is, or 0

SOURCES = Column("event.lead_sources", ("<i4", LEADS))  # the events that lead to it; 0 in a spare place
STRENGTHS = Column("event.lead_strengths", ("u1", LEADS))  # in hundredths
SOURCE_TERMS = Column("event.lead_terms", ("<i4", (LEADS, LEAD_TERMS)), -1)
BY_SOURCE = Index("events.by_source")  # every event that a source ever led to: check it against SOURCES

EVENTS = Lists("storyline.events", "<i4", rows=64)  # in the order of their first stories
STORIES = Column("storyline.size", "<i4")  # 0 once it is gone
BEGAN = Column("storyline.start", "<f8", np.nan)
ENDED = Column("storyline.end", "<f8", np.nan)
IMPORTANCE = Column("storyline.importance", "<f4")
TERMS = Lists("storyline.terms", "<i4", rows=256)  # heaviest first
NAME = Texts("storyline.name", rows=256)
NAMED_AT = Column("storyline.named_at", "<i4")  # its size when it was last named
NAMED_FROM = Index("storylines.by_sample")  # by story: the storylines whose names were ever drawn from it
ANCHOR = Column("storyline.anchor", "<i4")  # the event that its number stays with, even once it is gone
