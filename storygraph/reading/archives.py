"""Compressed files, zip and tar. Members are unpacked to a temporary file without a name, never to their own paths."""

import io
import lzma
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from typing import IO, Any

from storygraph.errors import InputError
from storygraph.reading import limits
from storygraph.reading.limits import TooLarge

Opener = Callable[[], Any]  # gives a member's bytes as a stream
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError, NotImplementedError, ValueError)


class Allowance:
    """What an archive and all the archives inside it may still unpack."""

    def __init__(self, archive: IO[bytes], name: str) -> None:
        self._archive, self._name = archive, name
        self._spent = self._reached = 0

    def spend(self, size: int) -> None:
        self._spent += size
        self._reached = max(self._reached, self._archive.tell())
        in_proportion = max(limits.ALWAYS_UNPACKED_BYTES, self._reached * limits.PACKING_RATIO)
        if self._spent > min(limits.UNPACKED_BYTES, in_proportion):
            raise TooLarge(
                f"{self._name} unpacks to more than {limits.UNPACKED_BYTES // 2**30} GiB or "
                f"{limits.PACKING_RATIO} times its size. If you trust it, unpack it first."
            )


def damaged(name: str) -> InputError:
    return InputError(f"{name} is damaged or incomplete.")


def names_in_zip(stream: IO[bytes], name: str) -> list[str]:
    """Word files and workbooks are zip archives too, so this is where their size is checked."""
    try:
        with zipfile.ZipFile(stream) as archive:
            entries = archive.infolist()
    except DAMAGE:
        raise damaged(name) from None
    stream.seek(0, io.SEEK_END)
    Allowance(stream, name).spend(sum(entry.file_size for entry in entries))
    stream.seek(0)
    return [entry.filename for entry in entries]


def members(packing: str, stream: IO[bytes], name: str) -> list[tuple[str, Opener]]:
    """The path of each file in a zip or tar archive, and how to open it."""
    try:
        if packing == "zip":
            zipped = zipfile.ZipFile(stream)
            return [(entry.filename, partial(zipped.open, entry)) for entry in zipped.infolist() if not entry.is_dir()]
        tarred = tarfile.open(fileobj=stream, mode="r:")  # noqa: SIM115 (the caller closes the stream)
        return [(entry.name, partial(tarred.extractfile, entry)) for entry in tarred if entry.isfile()]
    except DAMAGE:
        raise damaged(name) from None


def unpacked(opener: Opener, name: str, allowance: Allowance) -> IO[bytes]:
    copy = tempfile.SpooledTemporaryFile(max_size=64 * 2**20)  # noqa: SIM115 (the caller closes it)
    try:
        with opener() as member:
            while block := member.read(2**20):
                allowance.spend(len(block))
                copy.write(block)
    except BaseException as fault:
        copy.close()
        if isinstance(fault, DAMAGE) or (isinstance(fault, OSError) and not fault.errno):  # as gzip and bz2 raise
            raise damaged(name) from None
        if isinstance(fault, RuntimeError):
            raise InputError(f"{name} is protected by a password. Unpack it first.") from None
        raise
    copy.seek(0)
    return copy
