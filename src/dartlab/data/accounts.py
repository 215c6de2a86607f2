"""The standard accounts, the same for DART, US GAAP and IFRS filers. They are declared in accounts.toml."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import msgspec

from dartlab.data.model import Unit

Statement = Literal["BS", "IS", "CF"]
ACCOUNTS_FILE = Path(__file__).with_suffix(".toml")


class Account(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    statement: Statement
    ko: str
    en: str
    synonyms: tuple[str, ...] = ()
    unit: Unit = "amount"
    ifrs: tuple[str, ...] = ()
    us_gaap: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    pattern: str = ""
    sign: Literal["as_filed", "outflow", "cost", "net_payment"] = "as_filed"
    distinct: bool = False
    derive: tuple[str, ...] = ()


ACCOUNTS: Mapping[str, Account] = {
    account_id: msgspec.convert({"id": account_id, "statement": statement, **fields}, Account)
    for statement, accounts in tomllib.loads(ACCOUNTS_FILE.read_text(encoding="utf-8")).items()
    for account_id, fields in accounts.items()
}


def name_key(name: str) -> str:
    """A name without the case, spacing and punctuation in which people differ."""
    return re.sub(r"[\s_\-,.'’]", "", name).casefold()


_BY_NAME = {
    name_key(name): account
    for account in ACCOUNTS.values()
    for name in (account.id, account.ko, account.en, *account.synonyms)
}


def find_account(name: str) -> Account | None:
    """The account with exactly this id, name or synonym. A near match is no match."""
    return _BY_NAME.get(name_key(name))
