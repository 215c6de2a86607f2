"""How company names are compared, and the alias files: the shipped one and the user's."""

import csv
import functools
import re
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from dartlab.base.errors import DartLabError
from dartlab.base.home import home, joined
from dartlab.data.model import Entity, Market

_KOREAN_FORM = re.compile(r"\((?:주|유)\)|주식회사")
_STATE = re.compile(r"\s*[/\\]\s*(?:[a-z]{2}|new|adr)\s*[/\\]?\s*$")  # the SEC's "QUALCOMM INC/DE"
_WORD = re.compile(r"[^\W_]+")
_LEGAL_FORMS = frozenset(
    {
        "inc",
        "incorporated",
        "corp",
        "corporation",
        "co",
        "company",
        "ltd",
        "limited",
        "plc",
        "llc",
        "lp",
        "and",
    }
)


def name_key(name: str) -> str:
    """The same for every spelling of a name: no case, spacing, punctuation or legal form."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    words = _WORD.findall(_STATE.sub("", _KOREAN_FORM.sub(" ", folded)).replace("&", " and "))
    while len(words) > 1 and words[-1] in _LEGAL_FORMS:
        words.pop()
    return "".join(words[1:] if len(words) > 1 and words[0] == "the" else words)


class WellKnown(NamedTuple):
    companies: dict[str, Entity]  # by id
    names: dict[str, list[str]]  # by id, the ticker included


@functools.cache
def well_known() -> WellKnown:
    known = WellKnown({}, {})
    with Path(__file__).with_name("aliases.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.reader(file):
            if not row[0].startswith("#"):
                identifier, ticker, name, *others = row
                market: Market = "US" if ticker else "KR"
                known.companies[identifier] = Entity(identifier, name, ticker or identifier, market)
                known.names[identifier] = [name, *others, *filter(None, [ticker])]
    return known


@functools.cache
def well_known_by_key() -> dict[str, list[str]]:
    identifiers = defaultdict(list)
    for identifier, names in well_known().names.items():
        for key in {name_key(name) for name in names}:
            identifiers[key].append(identifier)
    return dict(identifiers)


def user_aliases_path() -> Path:
    return joined(home(), "aliases.toml")


def user_aliases() -> dict[str, str]:
    """The user's names for companies, each with the code, ticker or CIK that it stands for."""
    path = user_aliases_path()
    if not path.exists():
        return {}
    import msgspec

    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=dict[str, str])
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise DartLabError(f'{path} is not valid: {error}. Write lines such as "삼전" = "005930".') from error
