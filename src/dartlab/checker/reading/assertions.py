"""What a sentence claims in words, beside its figures. The surest readings take their words first."""

from msgspec import Struct

from dartlab.checker.reading.appositions import OPENERS, appositions
from dartlab.checker.reading.bases import Baseline
from dartlab.checker.reading.bearings import BEARING, bearings
from dartlab.checker.reading.claims import Bearing, Claim, Context
from dartlab.checker.reading.courses import COURSE_WORDS, courses
from dartlab.checker.reading.histories import TELLING, histories
from dartlab.checker.reading.leftovers import against_periods, leftovers
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.movements import LASTING, MOVING, movements
from dartlab.checker.reading.neighbours import BOUNDS, DIRECTIONS, words
from dartlab.checker.reading.outcomes import OUTCOME_WORDS, outcomes
from dartlab.checker.reading.rankings import rankings
from dartlab.checker.reading.results import results, tells_of_a_result
from dartlab.checker.reading.streaks import losing_streaks
from dartlab.checker.reading.tokens import Token

DIRECTING = DIRECTIONS | BOUNDS | {"against"}
_MOVING_OR_RANKING = MOVING | BEARING
# Without one of these, a rise or a fall is only a remark.
_ABOUT_SOMETHING = words("metric number than profit loss margin earned company")


class Stated(Struct, gc=False):
    """The figures of a sentence."""

    drafts: list[Draft]
    claims: list[Claim]
    baselines: list[Baseline]
    directed: set[int]  # where the direction words are that they have taken


class Assertions:
    def __init__(
        self, tokens: list[Token], kinds: set[str], texts: set[str], context: Context, strangers: list[int]
    ) -> None:
        self._tokens, self._kinds, self._texts = tokens, kinds, texts
        self._context, self._strangers = context, strangers
        self._has_a_course, self._has_lasted = (
            "code" in kinds or not texts.isdisjoint(COURSE_WORDS),
            not texts.isdisjoint(LASTING),
        )

    @property
    def may_move(self) -> bool:
        is_about_something = (
            self._context.in_table
            or not self._kinds.isdisjoint(_ABOUT_SOMETHING)
            or self._tokens[0].text in OPENERS
        )
        moves = is_about_something and not self._kinds.isdisjoint(_MOVING_OR_RANKING)
        return moves or self._has_a_course or self._has_lasted

    def read(self, stated: Stated) -> tuple[list[Claim], list[Bearing]]:
        tokens, strangers = self._tokens, self._strangers
        if not strangers:
            moves, loose = self._movements(stated), self._bearings(stated)
        elif stated.drafts and strangers[0] > stated.drafts[-1].tail:
            moves, loose = (
                [each for each in self._movements(stated) if each.start < tokens[strangers[0]].start],
                [],
            )
        else:
            moves, loose = [], []
        if stated.claims and not (
            self._kinds.isdisjoint(("loss", "positive")) and self._texts.isdisjoint(OUTCOME_WORDS)
        ):
            moves += outcomes(tokens, stated.drafts, stated.claims)
        return moves + self.results(moves), loose

    def results(self, moves: list[Claim]) -> list[Claim]:
        if self._strangers or self._context.in_table or not any(map(tells_of_a_result, self._texts)):
            return []
        return list(results(self._tokens, {move.start for move in moves}, self._context))

    def _movements(self, stated: Stated) -> list[Claim]:
        tokens, kinds, context = self._tokens, self._kinds, self._context
        drafts, claims, baselines = stated.drafts, stated.claims, stated.baselines
        is_directed = not kinds.isdisjoint(DIRECTING)
        moves: list[Claim] = []
        if len(claims) > 1 and is_directed:
            moves += rankings(tokens, drafts, claims, stated.directed)
        if self._has_lasted or not (kinds.isdisjoint(MOVING) and kinds.isdisjoint(BOUNDS)):
            moves += movements(tokens, baselines, stated.directed, context)
        if is_directed and baselines and not context.in_table:
            taken = stated.directed | {move.start for move in moves}
            moves += leftovers(tokens, drafts, claims, taken, context.last_claims)
            moves += against_periods(tokens, drafts, claims, baselines, taken)
        if claims and not (context.in_table or self._texts.isdisjoint(TELLING)):
            moves += histories(tokens, drafts, claims)
        return moves

    def _bearings(self, stated: Stated) -> list[Bearing]:
        has_a_bearing = not self._kinds.isdisjoint(BEARING)
        if self._context.in_table or not (has_a_bearing or self._has_a_course):
            return []
        figures = list(zip(stated.drafts, stated.claims, strict=True))
        found: list[Bearing] = []
        if has_a_bearing:
            found += appositions(self._tokens, figures, stated.baselines, stated.directed, self._context)
            found += bearings(self._tokens, figures, stated.baselines, stated.directed, self._context)
        if self._has_a_course:
            found += courses(self._tokens, figures, stated.baselines, self._context)
            found += losing_streaks(self._tokens, self._context)
        return found
