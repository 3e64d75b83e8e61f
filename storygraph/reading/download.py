"""Fetching the address that a user gave, within limits of size and time."""

import http.client
import time
import urllib.error
import urllib.request
from base64 import b64encode
from urllib.parse import quote, unquote, urlsplit

from storygraph.errors import InputError
from storygraph.reading import limits


def download(address: str) -> bytes:
    name = shown(address)
    too_large = InputError(f"{name} is larger than {limits.DOWNLOAD_BYTES // 2**20} MiB. Download it first.")
    deadline = time.monotonic() + limits.DOWNLOAD_SECONDS
    try:
        with _opener().open(_request(address), timeout=limits.SILENCE_SECONDS) as reply:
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
            return bytes(data)
    except urllib.error.HTTPError as refusal:
        refusal.close()
        raise InputError(f"{name} answered {refusal.code} {refusal.reason}.") from None
    except OSError as fault:
        raise InputError(f"Cannot fetch {name}: {getattr(fault, 'reason', fault)}.") from None
    except (http.client.HTTPException, ValueError):  # their messages repeat the address with its secrets
        raise InputError(f"Cannot fetch {name}: the address or the reply is malformed.") from None


def shown(address: str) -> str:
    """The address without its password and query, which often holds an API key."""
    scheme, _, rest = address.partition("://")
    host, slash, path = rest.partition("?")[0].partition("/")
    return f"{scheme}://{host.rpartition('@')[2]}{slash}{path}{'?…' * ('?' in rest)}"


def _request(address: str) -> urllib.request.Request:
    parts = urlsplit(address)
    login, _, host = parts.netloc.rpartition("@")
    safe = "%/:?=&+,;@!$'()*[]"
    plain = parts._replace(netloc=host, path=quote(parts.path, safe), query=quote(parts.query, safe)).geturl()
    request = urllib.request.Request(plain, headers={"User-Agent": "storygraph", "Accept-Encoding": "gzip"})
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
