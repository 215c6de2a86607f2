"""A word, figure or mark of a passage, and the part that it plays."""

from typing import Any

from msgspec import Struct


class Token(Struct, eq=False, gc=False):
    # number, period, company, metric, variant, units, cite, code, word (unknown), a mark of punctuation,
    # or one of the classes in words.toml
    kind: str
    text: str
    start: int
    end: int
    value: Any = None
    particle: str = ""  # the Korean particle or ending, or 's
    korean: bool = False  # it ends in Hangul, or has a Korean particle
    baseline: bool = False  # what something is compared with
    passing: bool = False  # mentioned, but not what the sentence is about
    looks_back: bool = False  # a period such as 전년, which does not carry on to the next sentence
    counted: Any = None  # the 전년 of 전년(2023년), as a period
    depth: int = 0  # in brackets
    caveat: str = ""  # a word that puts it in doubt: see caveats.py
    undated: bool = False  # the doubt is about when, and not about what

    def take_particle(self, particle: str) -> None:
        self.particle = particle
        self.korean = particle not in {"", "'s"} or "가" <= self.text[-1] <= "힣"
