"""How much is read. A packed file counts at its unpacked size."""

import zipfile
from io import BufferedIOBase

from dartlab.base.errors import DartLabError

MIB, GIB = 2**20, 2**30
MAX_FILE_BYTES = 4 * GIB  # a zip or Parquet file, which is read in parts
MAX_WHOLE_BYTES = 256 * MIB  # anything else, which is read whole
MAX_MEMBER_BYTES = 2 * GIB
MAX_ARCHIVE_BYTES = 40 * GIB
MAX_TABLE_ROWS = 2_000_000


def check_size(size: int, limit: int, what: str = "It") -> None:
    if size > limit:
        written = f"{limit // GIB} GiB" if limit >= GIB else f"{limit // MIB} MiB"
        raise DartLabError(f"{what} is larger than the limit of {written}.")


def read_whole(stream: BufferedIOBase) -> bytes:
    content = stream.read(MAX_WHOLE_BYTES + 1)
    check_size(len(content), MAX_WHOLE_BYTES, "Unpacked, it")
    return content


def check_archive(archive: zipfile.ZipFile) -> None:
    """The declared sizes can be trusted, because `zipfile` never gives more than was declared."""
    sizes = [member.file_size for member in archive.infolist()]
    check_size(max(sizes, default=0), MAX_MEMBER_BYTES, "Unpacked, a file in it")
    check_size(sum(sizes), MAX_ARCHIVE_BYTES, "Unpacked, it")


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    check_size(member.file_size, MAX_WHOLE_BYTES, f"Unpacked, {member.filename}")
    return archive.read(member)
