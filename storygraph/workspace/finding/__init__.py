"""From typed words to stories, names and happenings, and listing or showing what was found."""
