"""Cuts an agent's stdout into JSON frames. Splits bytes on LF only, and decodes afterwards."""

import json
from collections.abc import Iterator

import msgspec

from dartlab.runtime.drivers.contract import Frame

_EDGE_BYTES = 4096
_NOISE_BYTES = 2048
_decode = msgspec.json.Decoder(dict).decode


class Noise(msgspec.Struct, frozen=True):
    """A line that is not a JSON object."""

    text: str


class Oversized(msgspec.Struct, frozen=True):
    size: int
    head: bytes
    tail: bytes


Line = Frame | Noise | Oversized


class FrameReader:
    """Holds at most one frame's worth of bytes. No line that it returns contains `secret`."""

    def __init__(self, max_bytes: int, secret: bytes = b"") -> None:
        self._max_bytes = max_bytes
        self._secret = secret
        self._partial = bytearray()
        self._skipped = 0  # bytes dropped from the middle of `_partial`

    def feed(self, chunk: bytes) -> Iterator[Line]:
        """The lines that `chunk` completes. An empty chunk ends the stream, and with it the last line."""
        whole, newline, rest = (chunk or b"\n").rpartition(b"\n")
        lines, skipped = [], 0
        if newline:
            lines = self._scrub(bytes(self._partial) + whole).split(b"\n")
            skipped, self._skipped = self._skipped, 0
            self._partial.clear()
        self._partial += rest
        # Twice the edge is kept, so that a secret which straddles an edge is still whole when scrubbed.
        kept = 2 * _EDGE_BYTES
        if len(self._partial) > max(self._max_bytes, 2 * kept):
            self._skipped += len(self._partial) - 2 * kept
            del self._partial[kept:-kept]
        return self._parse(lines, skipped)

    def _parse(self, lines: list[bytes], skipped: int) -> Iterator[Line]:
        # Lazily: with a whole chunk's frames alive at once, the garbage collector doubles the cost.
        limit = self._max_bytes
        if skipped:
            yield self._oversized(lines.pop(0), skipped)
        for line in lines:
            if len(line) > limit:
                yield self._oversized(line)
                continue
            try:
                yield _decode(line)
            except (ValueError, RecursionError):
                if line.strip():
                    yield _salvage(line)

    def _scrub(self, data: bytes) -> bytes:
        # The same length, so that sizes are reported truly.
        return data.replace(self._secret, b"*" * len(self._secret)) if self._secret else data

    @staticmethod
    def _oversized(line: bytes, skipped: int = 0) -> Oversized:
        return Oversized(len(line) + skipped, line[:_EDGE_BYTES], line[-_EDGE_BYTES:])


def _salvage(line: bytes) -> Frame | Noise:
    """JavaScript cuts strings between surrogates and writes the halves, which a strict parser refuses."""
    try:
        lenient = json.dumps(json.loads(line.decode(errors="replace")), ensure_ascii=False)
        return _decode(lenient.encode(errors="replace"))
    except (ValueError, RecursionError):
        return Noise(line[:_NOISE_BYTES].decode(errors="replace").strip())
