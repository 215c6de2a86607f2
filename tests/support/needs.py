"""Things that tests need from outside the checkout."""

from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
SHARED = CHECKOUT.parent / "shared"


def shared(relative):
    """A path in the reference folder beside the checkout. `.ci/run` turns the skip into a failure."""
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"needs ../shared/{relative}")
    return path
