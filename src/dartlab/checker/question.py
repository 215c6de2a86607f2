"""What a question asks about, read with the same grammar as its answer."""

import datetime as dt

from msgspec import Struct, field
from msgspec.structs import replace

from dartlab.checker.reading.claims import Context
from dartlab.checker.reading.lexicon import Lexicon, Metric
from dartlab.checker.reading.lists import each_period
from dartlab.checker.reading.mentions import Scene, mention
from dartlab.checker.reading.modifiers import is_unknown
from dartlab.checker.reading.neighbours import DIRECTIONS, METRICS, at, beside
from dartlab.checker.reading.quantities import Quantity
from dartlab.checker.reading.reader import Reader
from dartlab.checker.reading.strangers import is_a_stranger
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When
from dartlab.data.model import Entity, Scope

_MOST_CHARACTERS = 4_000  # a longer question is pasted material; what is asked comes first
_AUDIT_WORDS = {
    "audit_opinion": ("감사의견", "감사 의견", "audit opinion", "auditor's opinion"),
    "key_audit_matter": ("핵심감사사항", "핵심 감사사항", "핵심 감사 사항", "key audit matter"),
}


class Question(Struct):
    companies: list[Entity] = field(default_factory=list)
    metrics: list[Metric] = field(default_factory=list)
    changes: set[Metric] = field(default_factory=set)  # those whose growth is asked for, not their level
    documents: list[str] = field(default_factory=list)
    whens: list[When] = field(default_factory=list)
    years: int = 0  # 최근 3년
    scope: Scope | None = None
    numbers: list[Quantity] = field(default_factory=list)
    qualified: bool = False  # it asks about a part of a company, a forecast or someone we do not know
    stranger: str = ""
    brief: bool = False  # only a few words, as in "And hynix?"

    def context(self) -> Context:
        """What an answer need not repeat: only what the question leaves in no doubt."""
        whens = self.whens if len(self.whens) == 1 and not self.years and self.whens[0].year else []
        return Context(
            companies=tuple(self.companies) if len(self.companies) == 1 else (),
            metrics=tuple(self.metrics) if len(self.metrics) == 1 else (),
            whens=tuple(whens),
            scope=self.scope,
            stranger="" if self.companies else self.stranger,
            qualifiers=("what the question asks",) if self.qualified else (),
        )


def read_question(text: str, lexicon: Lexicon, earlier: When | None = None) -> Question:
    text = text[:_MOST_CHARACTERS]
    context = Context(whens=(earlier,) if earlier else ())
    reading = Reader(lexicon, dt.date.today().year, context, []).read(text)
    question = Question(numbers=[claim.quantity for claim in reading.claims if claim.quantity])
    question.documents = [
        kind for kind, words in _AUDIT_WORDS.items() if any(word in text.lower() for word in words)
    ]
    scopes = set()
    for tokens in (remark.tokens for remark in reading.remarks):
        for index, token in enumerate(tokens):
            if token.kind == "company" and not token.passing and len(token.value) == 1:
                question.companies += token.value
            elif token.kind == "period" and not token.passing:
                _add_period(question, token)
            elif token.kind == "metric" and not (token.baseline or token.value.loose):
                _add_metric(question, tokens, index)
            elif token.kind in {"consolidated", "separate"}:
                scopes.add(token.kind)
            elif token.kind == "forecast" and token.text.lower() not in {
                "would",
                "could",
                "should",
                "will",
                "수 있",
            }:
                question.qualified = True
            elif token.korean and is_a_stranger(tokens, index):
                question.stranger = token.text
    question.brief = sum(len(remark.tokens) for remark in reading.remarks) <= 5
    question.scope = "separate" if scopes == {"separate"} else None
    question.companies = list(dict.fromkeys(question.companies))
    question.metrics = list(dict.fromkeys(question.metrics))
    question.whens = list({when.label: when for when in question.whens}.values())
    return question


def _add_period(question: Question, token: Token) -> None:
    when: When = token.value
    if when.length and not when.year:
        question.years = when.length
    elif when.year and not when.month and not (token.baseline and token.looks_back):
        question.whens += each_period(when) if when.since else [replace(when, closing=False)]


def _add_metric(question: Question, tokens: list[Token], index: int) -> None:
    scene = Scene()
    mention(tokens, index, scene)
    metric = replace(scene.metrics[-1], loss=False)
    before, after = at(tokens, index - 1), at(tokens, index + 1)
    if (before.kind == "part" or (before.korean and is_unknown(before))) and before.particle in {"", "의"}:
        question.qualified = True
        return
    question.metrics.append(metric)
    near = [
        beside(tokens, index, 1),
        after,
        *(token for token in tokens[index + 1 : index + 6] if token.kind not in METRICS),
    ]
    if any(
        token.kind in ("change", "cagr", "gap", *DIRECTIONS) or token.baseline for token in (*near, before)
    ):
        question.changes.add(metric)
