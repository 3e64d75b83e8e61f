"""Fetching the address that a user gave, within limits of size and time."""

import http.client
import time
import urllib.error
import urllib.request
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, replace
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import quote, unquote, urlsplit

from w3lib.encoding import http_content_type_encoding

from storygraph.errors import InputError
from storygraph.reading import limits
from storygraph.reading.options import ReadOptions


@dataclass(frozen=True)
class Reply:
    data: bytes
    address: str  # after any redirects
    headers: Message

    def informing(self, options: ReadOptions) -> ReadOptions:
        """The options with what the server declared."""
        declared = http_content_type_encoding(self.headers["Content-Type"])
        return replace(options, encoding=options.encoding or declared, address=shown(self.address).removesuffix("?…"))

    @property
    def conditions(self) -> dict[str, str]:
        """The headers that ask for this address again only if it has changed."""
        pairs = {"If-None-Match": self.headers["ETag"], "If-Modified-Since": self.headers["Last-Modified"]}
        return {header: value for header, value in pairs.items() if value}


class Declined(InputError):
    """The server answered with a status other than success."""

    def __init__(self, name: str, refusal: urllib.error.HTTPError) -> None:
        super().__init__(f"{name} answered {refusal.code} {refusal.reason}.")
        self.status = refusal.code
        self.retry_after = _seconds_until(refusal.headers.get("Retry-After", "").strip())


def download(address: str, conditions: Mapping[str, str] | None = None) -> Reply:
    name = shown(address)
    too_large = InputError(f"{name} is larger than {limits.DOWNLOAD_BYTES // 2**20} MiB. Download it first.")
    deadline = time.monotonic() + limits.DOWNLOAD_SECONDS
    try:
        with _opener().open(_request(address, conditions or {}), timeout=limits.SILENCE_SECONDS) as reply:
            if (reply.length or 0) > limits.DOWNLOAD_BYTES:
                raise too_large
            data = bytearray()
            while block := reply.read1(2**16):
                data += block
                if len(data) > limits.DOWNLOAD_BYTES:
                    raise too_large
                if time.monotonic() > deadline:
                    raise InputError(f"{name} took more than {limits.DOWNLOAD_SECONDS} seconds. Download it first.")
            if reply.length:
                raise InputError(f"{name} broke off before its end. Try again.")
            return Reply(bytes(data), reply.url, reply.headers)
    except urllib.error.HTTPError as refusal:
        refusal.close()
        raise Declined(name, refusal) from None
    except OSError as fault:
        raise InputError(f"Cannot fetch {name}: {getattr(fault, 'reason', fault)}.") from None
    except (http.client.HTTPException, ValueError):  # their messages repeat the address with its secrets
        raise InputError(f"Cannot fetch {name}: the address or the reply is malformed.") from None


def shown(address: str) -> str:
    """The address without its password and query, which often holds an API key."""
    scheme, _, rest = address.partition("://")
    host, slash, path = rest.partition("?")[0].partition("/")
    return f"{scheme}://{host.rpartition('@')[2]}{slash}{path}{'?…' * ('?' in rest)}"


def _seconds_until(when: str) -> float:
    """`Retry-After` is a number of seconds or a date."""
    if when.isdecimal():
        return float(when)
    moment = parsedate_tz(when)
    return mktime_tz(moment) - time.time() if moment and moment[0] <= 9999 else 0


def _request(address: str, conditions: Mapping[str, str]) -> urllib.request.Request:
    parts = urlsplit(address)
    login, _, host = parts.netloc.rpartition("@")
    safe = "%/:?=&+,;@!$'()*[]"
    plain = parts._replace(netloc=host, path=quote(parts.path, safe), query=quote(parts.query, safe)).geturl()
    request = urllib.request.Request(
        plain, headers={"User-Agent": "storygraph", "Accept-Encoding": "gzip", **conditions}
    )
    if login:  # never passed on to where a redirect leads
        request.add_unredirected_header("Authorization", f"Basic {b64encode(unquote(login).encode()).decode()}")
    return request


def _opener() -> urllib.request.OpenerDirector:
    """Speaks only HTTP and HTTPS, so that a redirect cannot lead to a file or another kind of server."""
    opener = urllib.request.OpenerDirector()
    for handler in ("Proxy", "Unknown", "HTTP", "HTTPS", "HTTPRedirect", "HTTPDefaultError"):
        opener.add_handler(getattr(urllib.request, f"{handler}Handler")())
    opener.add_handler(urllib.request.HTTPErrorProcessor())
    return opener
