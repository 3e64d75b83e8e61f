"""Web addresses as evidence that two rows are one story."""

import re

_TRACKING = re.compile(
    r"(?i)(utm_\w+|at_(medium|campaign|custom\d|link_\w+)|ns_(mchannel|source|campaign|linkname|fee)|mc_[ce]id|_ga"
    r"|fbclid|gclid|msclkid|igshid|ocid|ncid|cmpid|cmp|smid|smtyp|xtor|ito|ref_src|echobox|guccounter|guce_\w+)="
    r"|(ref|src|source|partner|emc|feedtype|from)=(rss|feed|twitter|facebook)|comments$"
)
_PARTS = re.compile(r"(?i)(?:https?://)?(?:www\.)?([\w-]+(?:\.[\w-]+)*(?::\d+)?)(/[^?#]*)?([?#].*)?")
# Pages that many stories may give as their address.
_NO_ARTICLE = re.compile(
    r"(?i)(/+([a-z]{2}([-_][a-z]{2})?(?=/.)|en|news|latest|home|index|default|rss|feed|login|signin|subscribe|paywall"
    r"|consent|search|error|404)(\.\w{3,4})?)*/*"
)


def without_tracking(url: str) -> str:
    """The address with its host in lower case, and without the parameters that only say who followed the link."""
    if "?" in url or "#" in url:
        rest, _, fragment = url.partition("#")
        page, _, query = rest.partition("?")
        query = "&".join(field for field in query.split("&") if field and not _TRACKING.match(field))
        # Other fragments stay: they tell apart the posts of a live blog.
        url = f"{page}?{query}" if query else page
        if fragment and not _TRACKING.match(fragment):
            url += f"#{fragment}"
    host_end = url.find("/", 8)
    return url[:host_end].lower() + url[host_end:] if host_end > 0 and "://" in url[:8] else url


def resolved(link: str, base: str | None) -> str:
    """A link as a whole address. One that is too malformed for that stays as it is."""
    from urllib.parse import urljoin

    try:
        return urljoin(base, link) if base and link else link
    except ValueError:
        return link


def address_key(url: str | None) -> str | None:
    """What the spellings of one article's address share, or None if it is a home page or no address at all."""
    parts = _PARTS.fullmatch(url) if url else None
    if parts is None or ("." not in parts[1] and "://" not in parts[0]):
        return None
    host, path, query = parts[1], parts[2] or "", parts[3] or ""
    return None if not query and _NO_ARTICLE.fullmatch(path) else host + path.removesuffix("/") + query
