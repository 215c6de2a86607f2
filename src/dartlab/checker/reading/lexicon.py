"""Phrases and company names, looked up without regard to spacing or case."""

import re
import sys
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from dartlab.data.accounts import ACCOUNTS, Account
from dartlab.data.model import Entity, Unit
from dartlab.engines.catalogue import MEASURES, Measure

SKIPPED = " \t-‐‑_*"
_SKIPPED = re.compile(f"[{re.escape(SKIPPED)}]")
_NEXT_LETTER = re.compile(f"{_SKIPPED.pattern}*(.?)", re.DOTALL)
_LOSS = re.compile(r"손실|적자|결손|loss|deficit|used in|outflow|burn|LPS", re.IGNORECASE)
_RATIOS = {
    f"{terms[1]} / {terms[2]}": measure.id
    for measure in reversed(list(MEASURES.values()))
    if len(measure.formulas) == 1
    and (terms := re.fullmatch(r"\{(\w+)\} / \{(\w+)\} \* 100", measure.formulas[0]))
}
_TERMS = {
    measure.id: terms.groups()
    for measure in MEASURES.values()
    if measure.formulas
    and (terms := re.fullmatch(r"\{(\w+)\} [/-] \{(\w+)\}(?: \* 100)?", measure.formulas[0]))
}
_WORDS_OF_THEIR_OWN = ("연결", "분기", "반기")  # in 반기순이익, they give the scope or the period
_COUNTABLE = (
    "net income",
    "margin",
    "ratio",
    "flow",
    "profit",
    "balance",
    "expense",
    "buyback",
    "repurchase",
)
_LEGAL_FORM = re.compile(
    r"(?:[ ,]+(?:inc|corp|corporation|co|company|ltd|limited|plc|holdings?|&|/\w+/?)\.?)+$|\(주\)|주식회사"
    r"|㈜",
    re.IGNORECASE,
)


def fold(text: str) -> str:
    """In lower case, with every letter where it was."""
    return text.replace("’", "'").replace("İ", "i").lower()


@lru_cache(maxsize=8192)
def squeeze(text: str) -> str:
    return fold(_SKIPPED.sub("", text))


def next_letter(text: str, position: int) -> str:
    """Past the spaces and hyphens, which count for nothing in a phrase."""
    letters = text[position : position + 2].lstrip(SKIPPED)
    return letters[:1] or _NEXT_LETTER.match(text, position)[1]  # type: ignore[index]


def is_legal_form(ending: str) -> bool:
    return bool(_LEGAL_FORM.fullmatch(ending))


class Metric(Struct, frozen=True, gc=False):
    accounts: tuple[str, ...]  # more than one where people use a name for several things, as with EPS
    unit: Unit
    loss: bool = False  # named as a loss, so that a plain figure is negative and growth means a larger loss
    loose: bool = False  # named by a word that may mean something else, so that no figure contradicts it


class Entry(Struct, frozen=True, gc=False):
    kind: str
    value: object = None
    stem: bool = False
    spaced: bool = False


class Phrases:
    def __init__(self) -> None:
        self._entries: dict[str, Entry] = {}
        self._tree: dict[str, Any] = {}  # a branch for each next letter, and under "" the phrase that ends

    def add(self, phrase: str, kind: str, value: object = None, *, stem: bool = False) -> None:
        """The first meaning given to a phrase stays."""
        key = squeeze(phrase)
        known, spaced = self._entries.get(key), len(key) < len(phrase)
        if key and (known is None or (spaced and not known.spaced and known.kind == kind != "company")):
            entry = replace(known, spaced=True) if known else Entry(kind, value, stem, spaced)
            branch = self._tree
            for letter in key:
                branch = branch.setdefault(letter, {})
            branch[""] = entry
            self._entries[key] = entry

    def get(self, phrase: str) -> Entry | None:
        return self._entries.get(squeeze(phrase))

    def at(self, folded: str, position: int) -> list[tuple[int, Entry]]:
        """Every phrase that starts here, with where it ends, longest first."""
        found: list[tuple[int, Entry]] = []
        branch, size = self._tree, len(folded)
        while position < size:
            letter = folded[position]
            position += 1
            if letter in branch:
                branch = branch[letter]
                if "" in branch:
                    found.insert(0, (position, branch[""]))
            elif letter not in SKIPPED:
                break
        return found

    def letters_after(self, start: str) -> set[str]:
        branch = self._tree
        for letter in start:
            branch = branch.get(letter, {})
        return branch.keys() - {""}


class Names:
    """The directory has tens of thousands of names, so they are indexed a first letter or two at a time."""

    def __init__(self, names: Mapping[str, tuple[Entity, ...]]) -> None:
        self.written = names
        self._phrases = Phrases()
        self._waiting: dict[str, list[str]] = {}
        self.words: dict[str, Any] = {}  # how single words read with these names, for the lexer to fill
        for name in (each for each in names if len(each) > 1):  # one letter is too little to tell a ticker by
            self._waiting.setdefault(
                name[:2].lower() if name[:2].isalnum() else squeeze(name)[:2], []
            ).append(name)

    def at(self, folded: str, position: int) -> list[tuple[int, Entry]]:
        start = folded[position : position + 2]
        if start[-1] in SKIPPED:
            start = start[0] + next_letter(folded, position + 1)
        if waiting := self._waiting.get(start):
            for name in waiting:
                self._phrases.add(name, "company", self.written[name])
            for name in waiting:
                if len(short := _LEGAL_FORM.sub("", name)) > 2:
                    self._phrases.add(short, "company", self.written[name])
            self._waiting.pop(start, None)  # last, so that another thread never sees half a group
        return self._phrases.at(folded, position)

    def letters_after(self, start: str) -> set[str]:
        if len(start) > 1:
            self.at(start, 0)
        waiting = {opening[1:] for opening in list(self._waiting) if opening[:1] == start}
        return waiting | self._phrases.letters_after(start)


class Lexicon(Struct, frozen=True):
    names: Names
    # Whether a company is at hand. HBM and AI are tickers too, but seldom meant as such.
    is_at_hand: Callable[[Entity], bool]
    labels: Phrases | None = None  # what this conversation's evidence calls its facts


def metric_of(account: str, *, loss: bool = False) -> Metric:
    return Metric((account,), (ACCOUNTS.get(account) or MEASURES[account]).unit, loss)


@cache
def metric_named(written: str) -> Metric:
    """From the word lists, where ~ marks a loose name, - a loss, and | other accounts that it may mean."""
    accounts = tuple(written.lstrip("~-").split("|"))
    return Metric(
        accounts, metric_of(accounts[0].partition(" ")[0]).unit, "-" in written[:2], written[0] == "~"
    )


def ratio_of(part: Metric, whole: Metric) -> Metric:
    """The catalogue's measure, if it has this ratio, or else an account that is worked out from its name."""
    name = f"{part.accounts[0]} / {whole.accounts[0]}"
    known = _RATIOS.get(name)
    return Metric((known or name,), "percent", part.loss, part.loose or whole.loose)


def is_a_balance(metric: Metric | None) -> bool:
    account = ACCOUNTS.get(metric.accounts[0]) if metric else None
    return account is not None and account.statement == "BS"


def terms_of(metric: Metric) -> tuple[Metric, Metric] | None:
    """The two accounts of a ratio or a difference."""
    terms = _TERMS.get(metric.accounts[0]) or metric.accounts[0].split(" / ")
    known = len(terms) == 2 and all(term in ACCOUNTS or term in MEASURES for term in terms)
    return (metric_of(terms[0]), metric_of(terms[1])) if known else None


def combined(first: Metric, sign: str, second: Metric) -> Metric:
    return Metric((f"{first.accounts[0]} {sign} {second.accounts[0]}",), "amount", loose=True)


def _listed(words: str) -> list[str]:
    return [word.strip() for word in words.split(",") if word.strip()]


def _metric_names(more_names: Mapping[str, str]) -> Iterator[tuple[str, Metric]]:
    catalogue: list[Account | Measure] = [*ACCOUNTS.values(), *MEASURES.values()]
    for known in catalogue:
        for name in (known.ko, known.en, *known.synonyms, *_listed(more_names.get(known.id, ""))):
            others: tuple[str, ...] = getattr(known, "other_conventions", ())
            if known.id == "eps_basic" and not re.search("basic|기본", name, re.IGNORECASE):
                others = ("eps_diluted",)
            if known.id == "total_equity" and "holders'" in name and not name.startswith("total"):
                others = ("equity_parent",)
            if re.search("부채|liabilit", name, re.IGNORECASE):
                others = ()  # "debt" is used loosely; these words are not
            if name != "close" and not name.startswith(_WORDS_OF_THEIR_OWN):
                yield (
                    name,
                    Metric(
                        (known.id, *others),
                        known.unit,
                        bool(_LOSS.search(name)) and known.id != "other_expenses",
                    ),
                )


def _inflected(word: str) -> Iterable[str]:
    stem = word.removesuffix("e")
    endings = (
        word + "s",
        word + "es",
        stem + "ed",
        stem + "ing",
        word + word[-1] + "ed",
        word + word[-1] + "ing",
    )
    return word, *endings


@cache
def vocabulary() -> Phrases:
    phrases = Phrases()
    groups = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
    for name, metric in _metric_names(groups.pop("accounts")):
        phrases.add(name, "metric", metric)
        phrases.add(name + "s" * name.endswith(_COUNTABLE), "metric", metric)
        phrases.add(name[:-1] if name.endswith((" expenses", " costs")) else name, "metric", metric)
    for accounts, names in groups.pop("loose").items():
        for name in _listed(names):
            phrases.add(name, "loose", metric_named(f"~{accounts}"))
    for group, kinds in groups.items():
        for kind, listed in kinds.items():
            meaning = ("variant", kind) if group == "variants" else (sys.intern(kind), None)
            for word in _listed(listed):
                is_stem = len(word) > 1 and word.endswith("~")
                for form in _inflected(word[:-1]) if word.endswith("+") else [word[: len(word) - is_stem]]:
                    phrases.add(form, *meaning, stem=is_stem)
    return phrases
