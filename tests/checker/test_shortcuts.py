"""The lexer's shortcuts restate what its patterns can match, and must keep up when those change."""

import random
import re
import tomllib
from pathlib import Path

from msgspec.structs import astuple

from dartlab.checker.reading import lexer, lexicon
from dartlab.checker.reading.familiar import RememberingLexer
from dartlab.checker.reading.lexicon import Lexicon, Names
from dartlab.data.model import Entity

ANSWERS = (Path(__file__).parent / "answers.txt").read_text("utf-8")
LEXICON = Lexicon(Names({"한빛 전자": (Entity("1", "한빛 전자", "900001", "KR"),)}), lambda _: True)
BETWEEN_WORDS = ["", " ", " ", " ", "  ", "-", "'s ", ", ", ". ", ",", "."]


def lines():
    groups = tomllib.loads(Path(lexicon.__file__).with_name("words.toml").read_text("utf-8")).values()
    words = re.split("[ ,~+\n]+", " ".join(listed for kinds in groups for listed in kinds.values()))
    words += ANSWERS.split()
    draw = random.Random(0)
    mixed = [
        "".join(word + draw.choice(BETWEEN_WORDS) for word in draw.sample(words, 20)) for _ in range(400)
    ]
    return [*ANSWERS.splitlines(), *mixed]


def test_the_shortcuts_change_no_token(monkeypatch):
    def read(kind):
        return [[astuple(token) for token in kind(line, LEXICON).tokens()] for line in lines()]

    quick = read(RememberingLexer)
    monkeypatch.setattr(lexer, "may_open_period", lambda _: True)
    monkeypatch.setattr(lexer, "readers_for", lambda _: [reader[:2] for reader in lexer._READERS])
    monkeypatch.setattr(lexer, "_AMOUNT", re.compile("(?!)"))
    monkeypatch.setattr(lexer, "_PLAIN_YEAR", re.compile("(?!)"))
    assert read(lexer.Lexer) == quick


def test_a_text_reads_the_same_whatever_was_read_before_it():
    names = Lexicon(Names({"M": (Entity("2", "Mall Inc.", "M", "US"),)}), lambda _: True)

    def kinds(text):
        return [token.kind for token in RememberingLexer(text, names).tokens()]

    first = kinds("M&A is central")
    kinds("plan M")
    assert kinds("M&A is central") == first
