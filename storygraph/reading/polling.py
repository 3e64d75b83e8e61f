"""Following a feed politely: asking only for what has changed, and no more often than its server wants."""

import re
import threading
from collections import defaultdict
from hashlib import sha256
from http import HTTPStatus
from typing import IO

from storygraph.errors import InputError
from storygraph.model.days import DAY
from storygraph.reading.download import Declined, download, shown
from storygraph.reading.following import Arrivals, Complaints, arrivals_in
from storygraph.reading.options import ReadOptions, Skipped
from storygraph.reading.sources import is_address

USUAL_PAUSE = 60  # seconds, as are the next two
LONGEST_BACK_OFF = 3600
LONGEST_REQUESTED_PAUSE = DAY
AT_ONCE = 4  # requests to one host

_turns: defaultdict[str, threading.Semaphore] = defaultdict(lambda: threading.Semaphore(AT_ONCE))


class Feed:
    unfinished = False

    def __init__(self, address: str, options: ReadOptions) -> None:
        self._address, self._name, self._options = address, shown(address), options
        self._turn = _turns["/".join(self._name.split("/")[:3])]
        self.key = sha256(repr((address, options)).encode()).hexdigest()[:16]  # an address may hold a secret
        self.conditions: dict[str, str] = {}  # the headers that ask for it only if it has changed since the last look
        self.is_sound = True  # the last reply held nothing unreadable
        self._digest = b""  # for servers that ignore the conditions
        self._failures, self._retry_after, self._lifetime, self._is_gone = 0, 0.0, 0, False
        self._complaints = Complaints()

    def look(self) -> Arrivals:
        self._retry_after = 0
        try:
            with self._turn:
                reply = download(self._address, self.conditions)
        except InputError as fault:
            return self._after(fault)
        self._failures, self.conditions = 0, reply.conditions
        before, self._digest = self._digest, sha256(reply.data).digest()
        if self._digest == before:
            return []
        minutes = re.search(rb"<ttl>\s*(\d{1,9})\s*</ttl>", reply.data)
        self._lifetime = 60 * int(minutes[1]) if minutes else 0
        found = arrivals_in(reply.data, self._name, reply.informing(self._options))
        self.is_sound = not any(isinstance(item, Skipped) and item.error for item in found)
        return self._complaints.without_old(self._name, found)

    def pause(self, every: float | None) -> float | None:
        if self._is_gone:
            return None
        usual = every or min(max(USUAL_PAUSE, self._lifetime), LONGEST_REQUESTED_PAUSE)
        backed_off = min(usual * 2 ** min(self._failures, 30), LONGEST_BACK_OFF)
        return max(usual, backed_off, min(self._retry_after, LONGEST_REQUESTED_PAUSE))

    def _after(self, fault: InputError) -> Arrivals:
        if isinstance(fault, Declined):
            if fault.status == HTTPStatus.NOT_MODIFIED and self.conditions:
                self._failures = 0
                return []
            self._retry_after, self._is_gone = fault.retry_after, fault.status == HTTPStatus.GONE
        self._failures += 1
        self._digest, self.conditions = b"", {}
        cause = f"{fault} It is followed no further." if self._is_gone else str(fault)
        return self._complaints.without_old(self._name, [Skipped(self._name, cause)])


def feeds_listed_in(opml: IO[bytes], name: str) -> list[str]:
    """Only web addresses: a list from elsewhere must not name a file on this machine."""
    from lxml import etree

    # Feed readers often leave the ampersands in addresses unescaped.
    data = re.sub(rb"&(?!#?\w+;)", b"&amp;", opml.read())
    root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True, recover=True))
    outlines = () if root is None else root.iter("{*}outline")
    listed = (value.strip() for line in outlines for key, value in line.items() if key.lower() == "xmlurl")
    addresses = list(dict.fromkeys(filter(is_address, listed)))
    if not addresses:
        raise InputError(f"{name} lists no feed with an http or https address.")
    return addresses
