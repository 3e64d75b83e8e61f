"""Times are kept as seconds since 1970, and most algorithms count in days."""

DAY = 86_400  # seconds
