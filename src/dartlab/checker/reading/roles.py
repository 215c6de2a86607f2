"""Sentences, and the passes that give each token its part in one: subject, baseline or aside."""

from collections.abc import Iterator
from itertools import chain, pairwise

from dartlab.checker.reading.baselines import mark_baselines
from dartlab.checker.reading.figures import settle_numbers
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
        for kind in kinds[start : start + _LONGEST_SENTENCE]:  # a citation may follow the full stop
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


def parse(lines: list[list[Token]]) -> list[list[list[Token]]]:
    """The sentences of each line. One pass at a time over them all is quicker than all passes over each."""
    split = [list(sentences(tokens)) for tokens in lines]
    every = list(chain.from_iterable(split))
    for rewrite in (settle_numbers, _joined):
        for sentence in every:
            sentence[:] = rewrite(sentence)
    for mark in (rewrite_idioms, settle_senses, mark_baselines):
        for sentence in every:
            mark(sentence)
    return split


def _joined(tokens: list[Token]) -> list[Token]:
    """With one token for each period, and without the glosses."""
    kinds = [token.kind for token in tokens]
    if kinds.count("period") > 1:
        tokens = join_periods(tokens)
    if "open" in kinds or kinds.count("comma") > 1:
        tokens = without_glosses(tokens)
        _bracket_asides(tokens)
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
