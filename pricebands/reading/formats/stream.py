"""One file's bytes show what kind of file it is, and give its text as UTF-8."""

import codecs
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from io import BufferedReader
from itertools import chain, repeat
from typing import IO, Literal, cast

import numpy as np
import pyarrow as pa

from pricebands.core.atomic import scratch_file
from pricebands.core.errors import DataError, flag

BLOCK_BYTES = 2 << 20
# A short file needs small blocks to keep all threads busy. After so many, blocks are twice as
# large, because each one costs some calls whatever its size.
SMALL_BLOCKS = 4
_LAST_PART = 512  # a line end is looked for in the last of so many parts of a block
_PAST_THE_EDGE = 1 << 16
_IN_A_WORD = re.compile(rb"[\x80-\xff](?:[A-Za-z\x80-\xff]|(?<=[A-Za-z].))")
# A pipe has no extension, and a file's may lie, so the first bytes say what it is.
_SIGNATURE = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh\d(1AY&SY|\x17rE8P))|(?P<zstd>\x28\xb5\x2f\xfd)"
    rb"|(?P<zip>PK\x03\x04|PK\x05\x06)|(?P<xls>\xd0\xcf\x11\xe0)|(?P<parquet>PAR1\x15)"
    rb"|(?P<other>\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|%PDF-|\x89PNG|\xff\xd8\xff)"
    rb"|(?P<database>SQLite format|(?s:.{8})DUCK.\0*[\0-\x08])"
)
FileKind = Literal["text", "gzip", "bz2", "zstd", "zip", "xls", "parquet", "database", "other"]
TEXT_KINDS = ("text", "gzip", "bz2", "zstd")


@dataclass(frozen=True, eq=False)
class Part:
    """A part is a file, a pipe, a member of a zip or a file in a folder."""

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    size: int | None  # None for a pipe, which can be opened only once
    is_packed: bool = False  # in a zip, where seeking is slow
    is_optional: bool = False  # one of a folder's or a zip's, which may be empty
    constants: Mapping[str, str] = field(default_factory=dict)
    # What follows "line 12" in a message: the file, where several are read.
    of_file: str = ""


def archive_errors(*others: type[Exception]) -> tuple[type[Exception], ...]:
    """A damaged archive raises these, or `others`. An `except` asks only once something fails."""
    import zipfile
    import zlib

    return zipfile.BadZipFile, zlib.error, EOFError, *others


def damaged_archive(name: str) -> DataError:
    """This error refuses an archive that fails while it is being unpacked."""
    return DataError(f"{name} is a cut-off or damaged archive. Copy or export it again.")


def kind_of(file: IO[bytes]) -> FileKind:
    """Tell a file's kind by its first bytes, without using them up."""
    signature = _SIGNATURE.match(cast(BufferedReader, file).peek(16))
    return cast(FileKind, signature.lastgroup if signature else "text")


@dataclass
class ByteStream:
    """A stream is an open part."""

    part: Part
    kind: FileKind
    file: IO[bytes]
    detected_encoding: str | None = None

    @property
    def name(self) -> str:
        """Messages call it by this name."""
        return self.part.name

    def share_read(self) -> float | None:
        """A pipe's share is not known."""
        return self.file.tell() / self.part.size if self.part.size else None

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """Open the file for seeking, by way of a temporary copy for a pipe or a zip's member."""
        if self.part.size is not None and not self.part.is_packed:
            yield self.file
            return
        with scratch_file() as copy:
            shutil.copyfileobj(self.file, copy)
            copy.seek(0)
            yield copy

    def blocks(self) -> Iterator[bytes]:
        """Yield the bytes, unpacked."""
        stream = self.file
        if self.kind != "text":
            stream = pa.CompressedInputStream(pa.PythonFile(self.file, mode="r"), self.kind)
        try:
            for most in chain([BLOCK_BYTES] * SMALL_BLOCKS, repeat(2 * BLOCK_BYTES)):
                if not (block := stream.read(self._block_size(most))):
                    return
                yield block
        except archive_errors(OSError, pa.ArrowException) as error:
            if self.kind == "text" and not self.part.is_packed:
                raise
            raise damaged_archive(self.name) from error

    def _block_size(self, most: int) -> int:
        """A block that ends with a line leaves nothing over, so the next need not be copied."""
        reach, size = most // _LAST_PART, self.part.size or 0
        if self.kind != "text" or self.part.is_packed or size <= most:
            return most
        start = self.file.tell()
        self.file.seek(start + most - reach)
        feed = self.file.read(reach).rfind(b"\n")
        self.file.seek(start)
        return most if feed < 0 else most - reach + feed + 1

    def utf8_blocks(self, encoding: str | None) -> Iterator[bytes]:
        """ASCII reads the same in every encoding, so the first block that is more names it."""
        decoder, blocks = None, self.blocks()
        try:
            for block in blocks:
                if encoding is None and not _is_ascii_text(block):
                    # The telling text may only begin at the block's edge, even inside a character.
                    end, block = len(block) + _PAST_THE_EDGE, block + next(blocks, b"")
                    encoding = self.detected_encoding = _detect(_telling(block[:end]))
                if encoding in (None, "utf-8", "utf-8-sig"):
                    yield block
                    continue
                decoder = decoder or codecs.getincrementaldecoder(str(encoding))("surrogateescape")
                yield decoder.decode(block).encode(errors="surrogateescape")
            if decoder:
                yield decoder.decode(b"", final=True).encode(errors="surrogateescape")
        except UnicodeError as error:
            raise DataError(
                f"{self.name} is cut off, or is not {encoding} text. Name its {flag('--encoding')}."
            ) from error


def _is_ascii_text(block: bytes) -> bool:
    """As signed numbers, a NUL is zero and all bytes beyond ASCII are below it."""
    return bool(np.frombuffer(block, np.int8).min() > 0)


def _telling(sample: bytes) -> bytes:
    """A pound sign on every row says no more than one does, but would pass for a common letter."""
    signs = set(sample.translate(None, bytes(range(1, 128))))
    if len(signs) == 1 and 0 not in signs and not _IN_A_WORD.search(sample):
        return bytes(signs)
    return sample


def _detect(sample: bytes) -> str:
    import chardet

    found = chardet.detect(
        sample,
        max_bytes=len(sample),
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
        compat_names=False,
    )
    return found["encoding"] or "utf-8"


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Add the file's name to a failure of the system."""
    try:
        yield
    except OSError as error:
        raise DataError(
            f"cannot read {name}: {error.strerror or error}. Check the path."
        ) from error


@contextmanager
def open_stream(part: Part) -> Iterator[ByteStream]:
    """Open a part until the block ends."""
    with reading(part.name), part.open() as file:
        yield ByteStream(part, kind_of(file), file)
