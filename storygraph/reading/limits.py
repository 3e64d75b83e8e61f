"""How much a source may ask of the machine. Anything larger is refused before it fills the memory."""

from storygraph.errors import InputError

STORY_CHARACTERS = 5_000_000
LINE_CHARACTERS = 64_000_000
SHEET_CELLS = 100_000_000
NESTING = 64  # levels of JSON
ARCHIVE_DEPTH = 3  # archives within archives
UNPACKED_BYTES = 4 * 2**30  # for each archive
# Text shrinks about fivefold. Far more than that marks a decompression bomb long before it reaches UNPACKED_BYTES.
PACKING_RATIO = 200
ALWAYS_UNPACKED_BYTES = 128 * 2**20
DOWNLOAD_BYTES = 128 * 2**20
DOWNLOAD_SECONDS = 120
SILENCE_SECONDS = 20
DAYS_AHEAD = 366  # magazines are dated ahead, but not by more than this
EARLIEST_YEAR = 1500


class TooLarge(InputError):
    """An archive unpacks to too much. This ends the whole archive, not only the member that reached the limit."""
