"""A reply that cannot be read is a failure of its source."""

from collections.abc import Iterator
from contextlib import contextmanager

from dartlab.base.errors import DartLabError, NotFoundError
from dartlab.data.formats.errors import NothingToTake
from dartlab.data.formats.recognise import naming_faults
from dartlab.data.sources.errors import NoData, SourceError
from dartlab.data.sources.http import Service


@contextmanager
def reading(service: Service) -> Iterator[None]:
    try:
        with naming_faults():
            yield
    except SourceError:
        raise
    except (NothingToTake, NotFoundError) as nothing:
        raise NoData(f"{service.title} has nothing under that name. {nothing}") from None
    except DartLabError as error:
        raise service.failure("bad_reply", f"sent something unexpected. {error}") from None


def without_key(content: bytes, key: str) -> bytes:
    """An error page may quote the request, and a message may quote the page."""
    return content.replace(key.encode(), b"***")
