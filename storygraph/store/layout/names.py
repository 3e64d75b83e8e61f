"""Names, and their spellings. Numbers and keys outlast the stories that use them, but texts do not."""

from storygraph.store.index import Index
from storygraph.store.tables import Column, Lists, Texts

NAME_KEY = Column("name.key", "<u8")  # from its full spelling, so it is the same in every store
NAME_SPELLING = Column("name.spelling", "<i4", -1)  # the one that it is shown as; -1 once no story has it
MENTIONED = Column("name.mentioned", "<i4")  # in how many stories, those about it included
ABOUT = Column("name.about", "<i4")  # how many stories are about it
NAMES_BY_KEY = Index("names.by_key")

MENTIONS = Lists("story.names", [("name", "<i4"), ("count", "u1"), ("about", "?")], rows=256)  # as they first come
STORY_SPELLINGS = Lists("story.spellings", "<i4", rows=256)
STORIES_BY_NAME = Index("stories.by_name", [("story", "<i4"), ("about", "?")])

SPELLING_TEXT = Texts("spelling.text", rows=512)  # erased once no story uses it
SPELLING_NAME = Column("spelling.name", "<i4", -1)
SPELLING_USES = Column("spelling.uses", "<i4")  # stories
SPELLING_WORTH = Column("spelling.worth", "u1")  # see `Found.worth`
SPELLING_HASH = Column("spelling.hash", "<u8")  # of its text, to break ties
SPELLINGS_BY_KEY = Index("spellings.by_key")  # see `Found.spelling`
SPELLINGS_BY_NAME = Index("spellings.by_name")
SPELLINGS_BY_TERM = Index("spellings.by_term")

# What stories have meant by some words: see `Votes`. A removed story's votes stay until a rebuild.
VOTE_NAME = Column("vote.name", "<u8")
VOTE_COUNT = Column("vote.count", "<i4")
VOTES_BY_SPELLING = Index("votes.by_spelling")
