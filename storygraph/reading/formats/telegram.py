"""Telegram Desktop's exports of a channel, as JSON or HTML."""

import re
from typing import IO, Any

from storygraph.reading.options import ReadOptions
from storygraph.reading.values import GUID_SCOPE, Nothing, Row, Rows


def is_chat(value: Row) -> bool:
    return isinstance(value.get("messages"), list) and bool(
        re.search("channel|group|chat|messages", str(value.get("type")))
    )


def posts_in(chat: Row) -> list[Any]:
    return [_post(message, chat) if isinstance(message, dict) else message for message in chat["messages"]]


def _post(message: Row, chat: Row) -> Row | Nothing:
    pieces = message["text"] if isinstance(message.get("text"), list) else [message.get("text")]
    text = "".join(str((piece.get("text") if isinstance(piece, dict) else piece) or "") for piece in pieces)
    if message.get("type") == "service" or not text.strip():
        return Nothing("service message or bare picture")
    return {
        "id": f"{chat.get('id')}/{message.get('id')}",
        GUID_SCOPE: "Telegram" if chat.get("id") else None,
        "text": text,
        "date": message.get("date_unixtime") or message.get("date"),  # the latter is in the exporter's own zone
        "updated": message.get("edited_unixtime") or message.get("edited"),
        "source": chat.get("name"),
        **{key: message.get(key) for key in ("from", "author", "forwarded_from", "reply_to_message_id", "photo")},
    }


def rows(stream: IO[bytes], name: str, options: ReadOptions) -> Rows:
    from storygraph.reading.formats.trees import html_of, line_of, of_class, paragraphs_of, tree_of

    page = tree_of(html_of(stream, options), name)
    channel = line_of(*of_class(page, "page_header")[:1])
    for message in of_class(page, "message"):
        number, text = message.get("id", "").removeprefix("message"), paragraphs_of(*of_class(message, "text"))
        written = message.xpath("string(.//*[contains(@class, 'date')]/@title)")
        published = re.sub(r"^(\d\d)\.(\d\d)\.(\d{4})", r"\3-\2-\1", written)
        post = {"id": f"{channel}/{number}", GUID_SCOPE: "Telegram", "text": text, "date": published, "source": channel}
        yield f"message {number}", post if text else Nothing("service message or bare picture")
