import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dartlab.runtime.framing import FrameReader, Noise, Oversized

MIB = 1 << 20


def read(data, chunk, limit=MIB, secret=b""):
    reader = FrameReader(limit, secret)
    pieces = [data[start : start + chunk] for start in range(0, len(data), chunk)]
    return [line for piece in [*pieces, b""] for line in reader.feed(piece)]


def frame_of(size):
    return b'{"a":"' + b"x" * (size - 8) + b'"}'


@pytest.mark.parametrize("chunk", [1, 2, 4096])
def test_kind_03_a_read_may_end_inside_a_character_and_u2028_ends_no_line(chunk):
    frame = {"text": "3,457억\u2028원\u2029\x85"}
    assert read(json.dumps(frame, ensure_ascii=False).encode() + b"\n", chunk) == [frame]


@pytest.mark.parametrize("chunk", [1000, 65536, 8 * MIB])
def test_kind_01_the_limit_is_exact_and_a_skipped_frame_keeps_its_size_and_edges(chunk):
    data = b"\n".join([frame_of(MIB), frame_of(MIB + 1), frame_of(3 * MIB), b'{"next":1}'])
    fits, over, far_over, following = read(data, chunk)
    assert len(fits["a"]) == MIB - 8
    assert (over.size, far_over.size) == (MIB + 1, 3 * MIB)
    assert (far_over.head, far_over.tail) == (b'{"a":"' + b"x" * 4090, b"x" * 4094 + b'"}')
    assert following == {"next": 1}


def test_an_endless_line_is_not_held_in_memory():
    reader, chunk = FrameReader(MIB), b"x" * 65536
    tracemalloc.start()
    for _ in range(500):
        assert list(reader.feed(chunk)) == []
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * MIB
    assert list(reader.feed(b"")) == [Oversized(500 * 65536, chunk[:4096], chunk[:4096])]


def test_kind_02_what_is_not_an_object_is_noise():
    data = b'Update available!\r\n\n"ok"\n[1]\n\xff\xfe\n{"cut":\n{"id":1}\r\n'
    texts = ["Update available!", '"ok"', "[1]", "��", '{"cut":']
    assert read(data, 3) == [*map(Noise, texts), {"id": 1}]


def test_half_a_surrogate_pair_does_not_lose_the_frame():
    assert read(b'{"id":1,"text":"a\\ud83d"}\n', 64) == [{"id": 1, "text": "a?"}]


def test_nesting_too_deep_to_parse_is_noise():
    [line] = read(b'{"a":' * 100_000 + b"\n", MIB)
    assert isinstance(line, Noise)


@pytest.mark.parametrize("chunk", [5, 4096])
def test_the_secret_is_in_no_line_even_across_reads_and_edges(chunk):
    secret = b"s3cret-s3cret-s3cret"
    large = b"x" * 4086 + secret + b"x" * 30_000 + secret + b"x" * 4086
    lines = read(b'{"a":"%b"}\nnoise %b\n%b\n' % (secret, secret, large), chunk, 20_000, secret)
    assert len(lines) == 3
    assert "s3c" not in repr(lines)


@given(st.lists(st.dictionaries(st.text(), st.text())), st.integers(1, 50))
def test_chunk_size_never_changes_the_frames(frames, chunk):
    data = b"".join(json.dumps(frame, ensure_ascii=False).encode() + b"\n" for frame in frames)
    assert read(data, chunk) == frames
