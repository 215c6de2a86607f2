"""Whom a sentence is about: its companies, and the names and words in it that we do not know."""

from bisect import bisect_left

from dartlab.checker.reading.claims import Context
from dartlab.checker.reading.doubts import unknown_words
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.strangers import new_topic, strangers, takes_over
from dartlab.checker.reading.tokens import Token


def _subjects(tokens: list[Token]) -> list[int]:
    return [
        index
        for index, token in enumerate(tokens)
        if token.kind == "company" and not (token.passing or token.baseline or token.depth)
    ]


class Cast:
    def __init__(self, tokens: list[Token], kinds: set[str], texts: set[str], context: Context) -> None:
        self._tokens, self._context, self._is_of_the_whole = tokens, context, "whole" in kinds
        self.has_unknowns = not kinds.isdisjoint(("word", "part", "described"))
        self._is_vague = "vague" in kinds
        self.strangers = strangers(tokens, texts) if self.has_unknowns else []
        self.subjects = _subjects(tokens) if "company" in kinds else []

    def unknown(self, draft: Draft) -> tuple[str, ...]:
        """The words, here or further up, that may change what the figure measures."""
        context = self._context
        if (
            self._tokens[0].text == "Total"
            and not self.subjects
            and len({each.company for each in context.recent[-2:]}) > 1
        ):
            return ("Total",)  # it may be of both
        inherited = () if self._is_of_the_whole else context.unknown
        if draft.metric_at < 0:
            inherited += context.qualifiers
        found = unknown_words(self._tokens, draft, has_unknowns=self.has_unknowns or self._is_vague)
        stranger = self._stranger_at(draft.index)
        return found + inherited + ((stranger,) if stranger else ())

    def stranger_after(self, *, has_figures: bool) -> str:
        """The one that the next sentence goes on about, if any."""
        tokens = self._tokens
        self.strangers = self.strangers and [index for index in self.strangers if takes_over(tokens, index)]
        is_a_remark = not (has_figures or self.subjects or self._context.in_table)
        return self._stranger_at(len(tokens)) or (new_topic(tokens) if is_a_remark else "")

    def _stranger_at(self, index: int) -> str:
        if not (self.strangers or self._context.stranger):
            return ""
        unknown, subjects = bisect_left(self.strangers, index), bisect_left(self.subjects, index)
        latest = self.subjects[subjects - 1] if subjects else -1
        if unknown and self.strangers[unknown - 1] > latest:
            return self._tokens[self.strangers[unknown - 1]].text
        return "" if subjects or self._is_of_the_whole else self._context.stranger
