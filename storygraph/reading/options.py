"""What a caller can say about a source, and what it hears back about the parts that were left out."""

from dataclasses import dataclass

from storygraph.errors import UsageError

FORMATS = ("csv", "tsv", "json", "jsonl", "parquet", "excel", "feed", "html", "docx", "text")
DATE_ORDERS = ("dmy", "mdy", "ymd")


@dataclass(frozen=True)
class ReadOptions:
    """Everything here is worked out from the source unless it is given."""

    id: str | None = None  # these six name columns; a nested field is `parent.child`
    title: str | None = None
    text: str | None = None
    date: str | None = None
    source: str | None = None
    url: str | None = None
    date_order: str | None = None  # one of DATE_ORDERS, for dates such as 04/03/2024
    timezone: str = "UTC"  # for times that name no zone
    encoding: str | None = None
    format: str | None = None  # one of FORMATS
    address: str | None = None  # where the content came from; its relative links start there

    def __post_init__(self) -> None:
        if self.date_order not in (None, *DATE_ORDERS):
            raise UsageError(f"The date order is one of {', '.join(DATE_ORDERS)}, not {self.date_order!r}.")
        if self.format not in (None, *FORMATS):
            raise UsageError(f"The format is one of {', '.join(FORMATS)}, not {self.format!r}.")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise UsageError(f"{self.encoding!r} is not an encoding. Try utf-8, cp1252 or utf-16.") from None
        if self.timezone != "UTC":
            from storygraph.reading.zones import zone_named

            if zone_named(self.timezone) is None:
                raise UsageError(f"{self.timezone!r} is not a time zone. Try Europe/Paris, EST or +01:00.")


@dataclass(frozen=True)
class Skipped:
    """A row or file that gave no story."""

    where: str
    cause: str
    error: bool = True  # False where nothing was lost: blank rows, placeholders, pictures in a folder

    def __str__(self) -> str:
        return self.cause if self.where in self.cause else f"{self.where}: {self.cause}"
