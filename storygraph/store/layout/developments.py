"""Kinds of story, and developments. A development goes by the number of the report that broke it."""

from storygraph.store.tables import Column

KIND = Column("story.kind", "u1")  # a Kind
STRAIGHTNESS = Column("story.straightness", "<f4")  # the chance that it is a report
CUE = Column("form.cue", "u1")  # its place in `kinds.CUES`, kept so that an update reads only new forms' texts

DEVELOPMENT = Column("story.development", "<i4", -1)  # -1 if no report is near it in its event
DEVELOPMENT_SIZE = Column("story.development_size", "<i4")  # at a development's report: its stories. Elsewhere 0
BROKE = Column("event.broke", "<i4", -1)  # -1 if it has no report
HEADLINE = Column("event.headline", "<i4", -1)  # the story whose title says best what happened
