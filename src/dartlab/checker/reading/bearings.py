"""What a direction word that no figure has taken is said of: "losses narrowed", 마진은 기아가 앞선다."""

from collections.abc import Iterator

from msgspec.structs import replace

from dartlab.checker.reading.bases import Baseline
from dartlab.checker.reading.claims import Bearing, Claim, Context, Subject
from dartlab.checker.reading.lexicon import Metric, metric_named, ratio_of
from dartlab.checker.reading.mentions import Draft, Scene, mention
from dartlab.checker.reading.modifiers import modifiers
from dartlab.checker.reading.neighbours import (
    DIRECTIONS,
    MOVES,
    at,
    beside,
    ends_clause,
    has,
    is_hedged,
    particle_of,
    words,
)
from dartlab.checker.reading.predicates import (
    LEFT_OUT,
    UNKNOWN,
    is_asserted,
    object_of,
    subject_of,
    winner_of,
)
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.ways import way
from dartlab.checker.reading.when import When
from dartlab.data.model import Scope

BEARING = DIRECTIONS | words("over under against")
_RANKS = {"over": 1, "under": -1}
_PROFIT = metric_named("operating_income|net_income|net_income_parent|pretax_income")
LOSS = replace(_PROFIT, loss=True)
_MARGIN = metric_named("operating_margin|net_margin|gross_margin")
_SIZE = metric_named("revenue|total_assets")
_MEANINGS = {
    "profit": (_PROFIT,),
    "earned": (_PROFIT, _MARGIN),
    "loss": (LOSS,),
    "margin": (_MARGIN,),
    "profitable": (_MARGIN, _PROFIT),
    **dict.fromkeys(("수익성", "profitability"), (_MARGIN, replace(_PROFIT, loose=True))),
    **dict.fromkeys(("규모", "몸집", "덩치"), (_SIZE,)),
}
_AGENTS = ("", "은", "는", "이", "가", "도", "의", "'s")
_OF_RATES = ("outpac", "lag")
_FARTHEST = 16  # tokens
_TO_ITS_BASE = 6  # tokens from "more" to its "than"
_MOST = 6  # in one sentence
Figures = list[tuple[Draft, Claim]]


def bearings(
    tokens: list[Token], figures: Figures, baselines: list[Baseline], used: set[int], context: Context
) -> Iterator[Bearing]:
    """`used` holds the starts of the direction words that are checked already."""
    free = [index for index, token in enumerate(tokens) if token.kind in BEARING and token.start not in used]
    for index in free[:_MOST] if is_of_the_filings(context) else ():
        if bearing := read_bearing(tokens, index, figures, baselines, context):
            yield bearing


def is_of_the_filings(context: Context) -> bool:
    return not (
        context.forecast or context.assumed or context.unknown or context.stranger or context.variants
    )


def read_bearing(
    tokens: list[Token], index: int, figures: Figures, baselines: list[Baseline], context: Context
) -> Bearing | None:
    head, stated = subject_of(tokens, index, names_an_account), stated_figures(figures)
    if head == UNKNOWN and (winner := winner_of(tokens, index)):
        return _contest(tokens, index, winner, context)
    if head == UNKNOWN or not is_asserted(tokens, index):
        return None
    metrics = _left_out(stated, index, context) if head == LEFT_OUT else accounts_meant(tokens, head, stated)
    return _bearing(tokens, index, metrics, figures, baselines, context) if metrics else None


def _contest(tokens: list[Token], index: int, winner: Token, context: Context) -> Bearing | None:
    """ "On net income, Kia finished ahead", 더 많이 번 쪽은 기아다."""
    bearing = loose_bearing(tokens, tokens[index], way(tokens[index]), context)
    earns = at(tokens, index + 1).text == "번"
    metrics = (_PROFIT,) if earns else bearing.metrics
    is_narrowed = has(tokens[max(index - _FARTHEST, 0) : index], "part") or is_hedged(tokens)
    if len(metrics) != 1 or is_narrowed:
        return None
    return replace(bearing, metrics=metrics, companies=winner.value, ranks=True, names_company=True)


def loose_bearing(tokens: list[Token], word: Token, way: int, context: Context) -> Bearing:
    """Of any company, account and period that its sentence names."""
    named = [company for token in tokens if token.kind == "company" for company in token.value]
    return Bearing(
        word.start,
        word.end,
        way,
        is_merit=False,
        ranks=False,
        metrics=tuple(each.value for each in tokens if each.kind == "metric")[:_MOST],
        companies=(*named, *context.companies),
        names_company=False,
        whens=periods_within(tokens, range(len(tokens))),
        usual=context.when,
        scopes=_scopes(tokens, context),
        base=None,
    )


def _scopes(tokens: list[Token], context: Context) -> tuple[Scope | None, ...]:
    return ("separate", None) if has(tokens, "separate") or context.scope == "separate" else (None,)


def stated_figures(figures: Figures) -> Figures:
    return [
        (draft, claim)
        for draft, claim in figures
        if claim.subjects and not (draft.token.baseline or claim.exempt)
    ]


def names_an_account(token: Token) -> bool:
    if token.kind == "metric":
        return not token.value.loose
    return token.kind in _MEANINGS or token.text in _MEANINGS


def accounts_meant(tokens: list[Token], head: int, stated: Figures) -> tuple[Metric, ...]:
    token = tokens[head]
    before = at(tokens, head - 1)
    if any(modifiers(tokens, head)) or (token.text == "현금" and before.korean and before.kind == "plain"):
        return ()
    if token.kind != "metric":
        meanings = _MEANINGS.get(token.kind) or _MEANINGS[token.text]
        given = {claim.subjects[0].metric.accounts[0] for _, claim in stated if claim.subjects[0].metric}
        meant = tuple(account for account in meanings[0].accounts if account in given)
        return (replace(meanings[0], accounts=meant),) if meant and len(meanings) == 1 else meanings
    scene = Scene()
    mention(tokens, head, scene)
    shares = [  # "R&D fell to 8% of sales"
        ratio_of(scene.metrics[0], whole)
        for draft, claim in stated
        if claim.operation == "share" and draft.metric_at == head and claim.against
        if (whole := claim.against.metric) and whole != scene.metrics[0]
    ]
    return tuple(shares) or scene.metrics


def _left_out(stated: Figures, index: int, context: Context) -> tuple[Metric, ...]:
    """A clause with no subject goes on about the last figure."""
    before = [claim for draft, claim in stated if draft.index < index] or context.last_claims
    if not before or before[-1].operation != "level" or before[-1].unknown:
        return ()
    return tuple(each.metric for each in before[-1].subjects if each.metric)


def _bearing(
    tokens: list[Token],
    index: int,
    metrics: tuple[Metric, ...],
    figures: Figures,
    baselines: list[Baseline],
    context: Context,
) -> Bearing | None:
    word, clause = tokens[index], clause_around(tokens, index)
    direction = way(word) or _RANKS.get(word.kind) or (word.value if word.kind == "against" else 0)
    stop = clause.stop + 1 + (at(tokens, clause.stop).text == "것")  # 회복된 것은 아니다
    if not direction or word.text.startswith(_OF_RATES) or is_hedged(tokens[clause.start : stop]):
        return None
    if any(each.passing and each.kind == "period" and not each.value.year for each in tokens[: clause.stop]):
        return None  # 하반기 부진으로, 연말에
    own = [claim.subjects[0] for draft, claim in stated_figures(figures) if draft.index in clause]
    agents = [
        tokens[each]
        for each in range(clause.start, index)
        if _is_spoken_of(tokens[each], "company") and particle_of(tokens, each) in _AGENTS
    ]
    reach = clause if word.korean or word.kind in MOVES else range(index, index + _TO_ITS_BASE)
    baseline = next((item for item in reversed(baselines) if item.start in reach), None)
    if baseline and baseline.subject.metric and at(tokens, baseline.start - 1).kind in {"word", "part"}:
        return None
    base = baseline.named if baseline else _ranked_against(tokens, index)
    if baseline and baseline.draft:
        base = next(
            (claim.subjects[0] for draft, claim in figures if draft is baseline.draft and claim.subjects),
            base,
        )
    ranks = word.kind not in MOVES or word.text in {"better", "worse"}
    if ranks and not (base or _is_a_comparative(tokens, index, agents)):
        return None
    named = [company for token in tokens if _is_spoken_of(token, "company") for company in token.value]
    return Bearing(
        word.start,
        word.end,
        direction,
        is_merit=word.kind in {"better", "worse"},
        ranks=ranks,
        metrics=metrics,
        companies=agents[-1].value
        if agents
        else tuple(each.company for each in own if each.company) or (*named, *context.companies),
        names_company=bool(agents)
        and (
            word.korean or at(tokens, index - 1).text == "the" or not names_an_account(at(tokens, index + 1))
        ),
        whens=periods_within(tokens, clause)
        or tuple(each.when for each in own if each.when)
        or periods_within(tokens, range(len(tokens))),
        usual=context.when,
        scopes=_scopes(tokens, context),
        base=base,
    )


def _ranked_against(tokens: list[Token], index: int) -> Subject | None:
    if (position := object_of(tokens, index)) < 0:
        return None
    token, before = tokens[position], at(tokens, position - 1)
    if token.kind == "company":
        return Subject(company=token.value[0])
    is_narrowed = before.kind in {"period", "company", "word", "part"} and before.particle in {"", "의"}
    return None if is_narrowed or at(tokens, position + 1).kind == "change" else Subject(metric=token.value)


def _is_a_comparative(tokens: list[Token], index: int, agents: list[Token]) -> bool:
    """높다 is "high" as well as "higher"."""
    word = tokens[index]
    if word.kind not in {"higher", "lower", "better", "worse"}:
        return False
    if not word.korean or at(tokens, index - 1).text in {"더", "가장", "이보다", "그보다"}:
        return True
    return bool(agents) and agents[-1].particle in {"이", "가"} and tokens.index(agents[-1]) >= index - 2


def _is_spoken_of(token: Token, kind: str) -> bool:
    return token.kind == kind and not (token.baseline or token.passing)


def periods_within(tokens: list[Token], within: range) -> tuple[When, ...]:
    return tuple(
        tokens[each].value
        for each in within
        if _is_spoken_of(tokens[each], "period") and tokens[each].value.year
        if beside(tokens, each, -1).kind != "aside"
    )


def clause_around(tokens: list[Token], index: int) -> range:
    first = last = index
    while first and index - first < _FARTHEST and not ends_clause(tokens[first - 1]):
        first -= 1
    while not tokens[index].korean and last - index < _FARTHEST:
        if at(tokens, last + 1).kind in {"", "stop", "aside", "colon"}:
            break
        last += 1
    return range(first, last + 1)
