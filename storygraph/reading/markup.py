"""HTML to text, leaving alone the plain text that only looks like it: `<IBM>`, `a < b`, `R&D`."""

import re

from storygraph.reading.lines import plain_lines

_BLOCKS = """address article aside blockquote br dd div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 header hr li
    main ol p pre section table tr ul"""
_UNSEEN = "head iframe noscript script style svg template title"
_INLINE = """a abbr audio b body button center cite code em font html i img input ins link mark meta picture q s small
    source span strong sub sup tbody td th thead time u video wbr"""
_BREAKING, _HIDING = frozenset(_BLOCKS.split()), frozenset(_UNSEEN.split())
_KNOWN = _BREAKING | _HIDING | frozenset(_INLINE.split())
# A parser takes all that follows one of these for its content, unless it is closed.
_SWALLOWING = _HIDING | {"textarea", "xmp", "plaintext", "noembed", "noframes"}

# `<P>` and `<BR>` are also ticker symbols, so capitals count only in a closing tag.
_EVIDENCE = r"<(?:/[a-zA-Z][a-zA-Z0-9]{0,9}>|(?:br|p|hr|li) ?/?>|BR ?/>|[a-z]{1,6} [a-zA-Z-]{2,20}=[\"'])"
_ENTITY = r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});"
_BRACKET = r"""(?sx) <!--(?:(?!<!--).)*?--> | <[!?][A-Za-z][^<>]*>
    | <(?P<closing>/?)(?P<name>[A-Za-z][\w:-]*+)(?P<rest>(?:\s(?:=\s*"[^"]*"|=\s*'[^']*'|[^<>])*+)?)/?> | <"""
_has_markup, _has_entity = re.compile(_EVIDENCE).search, re.compile(_ENTITY).search


def plain_text(text: str) -> str:
    if "<" in text and _has_markup(text):
        text = html_to_text(text)
    elif "&" in text and _has_entity(text):
        text = _unescape(text)
        if _has_markup(text):  # markup that was escaped once too often
            text = html_to_text(text)
    return plain_lines(text).strip()


def html_to_text(html: str) -> str:
    """The visible text, with a blank line between paragraphs."""
    from lxml import etree

    parser = etree.HTMLParser(target=_Paragraphs(), huge_tree=True)
    parser.feed(_defused(html.replace("\0", "")) + " ")
    return _unescape(parser.close())


def _defused(html: str) -> str:
    """Escape each `<` that is no markup, and each tag that would take the words after it."""
    pieces, done = [], len(html)
    closed: dict[str, bool] = {}  # whether the next tag of each name is a closing one
    for tag in reversed(list(re.finditer(_BRACKET, html))):
        name, written = (tag["name"] or "").lower(), tag[0]
        if name and not tag["closing"]:
            has_attributes, is_bare = "=" in tag["rest"], not tag["rest"].strip(" /\t\n")
            is_mentioned = is_bare and re.fullmatch(r"\w <\w+> [a-z]", html[max(0, tag.start() - 2) : tag.end() + 2])
            if name in _SWALLOWING:
                is_markup = closed.get(name) and not is_mentioned
            else:
                is_markup = has_attributes or closed.get(name) or (name in _KNOWN and is_bare) or written[-2] == "/"
            if not is_markup:
                written = "" if has_attributes else "&lt;" + written[1:]
        closed[name] = bool(tag["closing"])
        pieces += [html[tag.end() : done], "&lt;" if written == "<" else written]
        done = tag.start()
    return html[:done] + "".join(reversed(pieces))


def _unescape(text: str) -> str:
    from html import entities, unescape

    # Only whole entities: `html.unescape` alone would turn the `&copy` of `?a=1&copy=2` into a sign.
    return re.sub(_ENTITY, lambda m: unescape(m[0]) if m[0][1] == "#" else entities.html5.get(m[0][1:], m[0]), text)


class _Paragraphs:
    """Receives lxml's parsing events."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._hidden = 0

    def start(self, tag: str, attributes: object) -> None:
        self._hidden += tag in _HIDING
        self._separate(tag)

    def end(self, tag: str) -> None:
        self._hidden -= tag in _HIDING
        self._separate(tag)

    def data(self, text: str) -> None:
        if not self._hidden:
            self._pieces.append(text)

    def close(self) -> str:
        paragraphs = (" ".join(paragraph.split()) for paragraph in "".join(self._pieces).split("\0"))
        return "\n\n".join(filter(None, paragraphs))

    def _separate(self, tag: str) -> None:
        if tag in _BREAKING or tag in ("td", "th"):
            self._pieces.append("\0" if tag in _BREAKING else " ")
