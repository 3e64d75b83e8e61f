"""The options that `ingest` and `watch` share."""

from typing import Annotated

from typer import Argument, Option

from storygraph.reading.options import DATE_ORDERS, FORMATS


def _column(role: str) -> object:
    panel = "Columns, if they are not recognised"
    return Option(f"--{role}-column", metavar="NAME", help=f"The column with the {role}.", rich_help_panel=panel)


Sources = Annotated[list[str], Argument(help="Files, folders, feed addresses, or - for standard input.")]
Language = Annotated[str | None, Option(help="Of these stories, by name or code. Default: recognised for each story.")]
DateOrder = Annotated[str | None, Option(metavar="|".join(DATE_ORDERS), help="For dates such as 04/03/2024.")]
Timezone = Annotated[str, Option(metavar="ZONE", help="For times that name no zone, such as Europe/Paris.")]
Encoding = Annotated[str | None, Option(help="Such as cp1252, if it is not recognised.")]
Format = Annotated[str | None, Option(help=f"If it is not recognised: {', '.join(FORMATS)}.")]
IdColumn = Annotated[str | None, _column("id")]
TitleColumn = Annotated[str | None, _column("title")]
TextColumn = Annotated[str | None, _column("text")]
DateColumn = Annotated[str | None, _column("date")]
SourceColumn = Annotated[str | None, _column("source")]
UrlColumn = Annotated[str | None, _column("url")]
