"""Sentences, and the passes that give each token its part in one: subject, baseline or aside."""

from collections.abc import Iterator
from itertools import pairwise

from dartlab.checker.reading.baselines import MARKING, mark_baseline
from dartlab.checker.reading.glosses import without_glosses
from dartlab.checker.reading.idioms import rewrite_idioms
from dartlab.checker.reading.joining import join_periods
from dartlab.checker.reading.neighbours import at, has
from dartlab.checker.reading.senses import settle_senses
from dartlab.checker.reading.tokens import Token

_LONGEST_SENTENCE = 250  # tokens; beyond it a text is read on as new sentences, which keeps the work linear


def sentences(tokens: list[Token]) -> Iterator[list[Token]]:
    kinds, start = [token.kind for token in tokens], 0
    while start < len(tokens):
        ahead = kinds[start : start + _LONGEST_SENTENCE]
        length = ahead.index("end") if "end" in ahead else len(ahead)
        sentence, start = tokens[start : start + length], start + length
        for kind in ahead[length:]:  # a citation after the full stop is still of this sentence
            if kind == "cite" and sentence:
                sentence.append(tokens[start])
            elif kind != "end":
                break
            start += 1
        if "open" in ahead[:length]:
            _set_depths(sentence)
        if sentence:
            yield sentence


def _set_depths(sentence: list[Token]) -> None:
    depth = 0
    for token in sentence:
        if depth or token.kind == "open":
            token.depth = depth + (token.kind == "open")
            depth = token.depth - (token.kind == "close")


def assign_roles(tokens: list[Token]) -> list[Token]:
    kinds = [token.kind for token in tokens]
    if kinds.count("period") > 1:
        tokens = join_periods(tokens)
    if "open" in kinds or kinds.count("comma") > 1:
        tokens = without_glosses(tokens)
        _bracket_asides(tokens)
    rewrite_idioms(tokens)
    settle_senses(tokens)
    for index, token in enumerate(tokens):
        if token.kind in MARKING:
            mark_baseline(tokens, index)
    return tokens


def _bracket_asides(tokens: list[Token]) -> None:
    """In "EPS, helped by $9B of buybacks, rose" the commas are brackets."""
    commas = [index for index, token in enumerate(tokens) if token.kind == "comma"]
    for first, last in pairwise(commas):
        verb = at(tokens, last + 1)
        resumes = verb.kind in {"up", "down"} or verb.text in {"was", "were", "came", "reached"}
        if (
            resumes
            and verb.text not in {"up", "down"}
            and at(tokens, first - 1).kind == "metric"
            and has(tokens[first:last], "metric")
        ):
            tokens[first].kind, tokens[last].kind = "open", "close"
            for token in tokens[first : last + 1]:
                token.depth += 1
