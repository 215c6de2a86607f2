"""The words after a figure that belong to it, and not to the next one."""

from collections.abc import Iterator

from dartlab.checker.reading.heads import head_of
from dartlab.checker.reading.korean import is_adnominal
from dartlab.checker.reading.neighbours import (
    BOUNDS,
    DIRECTIONS,
    METRICS,
    SCOPES,
    SIGNS,
    SKIPPABLE,
    at,
    beside,
    ends_clause,
    has,
    particle_of,
    says_any,
    step,
)
from dartlab.checker.reading.periods import is_comparison
from dartlab.checker.reading.tokens import Token

MENTIONS = METRICS | SCOPES | SIGNS | {"company", "period", "per_share", "diluted", "owners", "variant"}
_IN_A_TAIL = (
    MENTIONS
    | SKIPPABLE
    | {
        "of",
        "at",
        "plain",
        "word",
        "part",
        "units",
        "whole",
        "vague",
        "code",
        "change",
        "earned",
        "threshold",
        "cagr",
    }
)
_MODIFYING = ("", "의", "인", "이던", "였던", "이었던", "이라는", "라는", "'s")


def end_of_tail(tokens: list[Token], index: int, has_metric: bool) -> int:
    """The end of the words after a figure that say what it is: "$9B of cash in 2023", 3조 원의 영업손실."""
    figure = tokens[index]
    end = position = index + 1
    if figure.particle in {"은", "는"}:  # 12.7조 원은 2023년 별도 수치다
        last = step(tokens, index, 1, SCOPES | SKIPPABLE | {"period", "company"})
        noun = at(tokens, last)
        if (
            last > position
            and noun.kind in {"plain", "comma", ""}
            and not is_adnominal(noun.text + noun.particle)
        ):
            return last
        if (
            last > position
            and noun.kind == "metric"
            and not has_metric
            and (last == len(tokens) - 1 or noun.particle.startswith(("이", "입", "였", "예")))
            and noun.particle != "이"
        ):
            return last + 1
    korean = figure.korean or at(tokens, position).korean
    linked = figure.particle in {"의", "이라는", "라는"}
    seen: set[str] = set()
    if (head := head_of(tokens, index, has_metric)) >= 0:
        if korean:
            return head + 1
        end = position = head + 1
        linked = True
    elif figure.baseline and not korean:
        end = (
            max((at for at in _baseline_run(tokens, index) if tokens[at].kind in MENTIONS), default=index) + 1
        )
    open_ended = figure.particle in _MODIFYING or (
        figure.particle in {"에", "을", "를", "이", "가"} and _modifies(at(tokens, position))
    )
    while (token := at(tokens, position)).kind and position - index < 18:
        if token.kind == "open":
            closing = next(
                (
                    at
                    for at in range(position, min(position + 12, len(tokens)))
                    if tokens[at].kind in {"close", "number"}
                ),
                None,
            )
            if closing is None or tokens[closing].kind == "number":
                break
            if has_metric and has(tokens[position:closing], "metric"):
                break  # a remark about some other account
            end = position = closing + 1
            open_ended = open_ended and tokens[closing].particle in _MODIFYING
            continue
        if token.kind in SIGNS and korean and not open_ended:
            turned = (token.kind != "loss" and figure.particle in {"을", "를", "이", "가"}) or (
                particle_of(tokens, index).endswith("로") and token.particle != "에서" and not token.baseline
            )
            return position + 1 if turned and beside(tokens, position, 1).kind != "number" else end
        if (
            token.kind in {"plain", "word"}
            and not korean
            and ("metric" in seen or has_metric or ("period" in seen and token.text.endswith("ed")))
            and token.text != "worth"
            and not _leads_to_a_period(tokens, position)
        ):
            break  # the verb
        if token.text in {"중", "가운데", "동안", "사이", "데"} or (token.text == "만큼" and linked):
            break
        if not open_ended or token.depth < figure.depth or token.kind == "close":
            break
        if token.baseline and not figure.baseline and not is_comparison(token.text):
            is_a_share = figure.value.kind == "percent" and at(tokens, index + 1).kind == "of"
            if korean or not (is_a_share or (figure.value.kind == "times" and token.kind == "metric")):
                break
            position += 1  # the whole that it is a share of
            continue
        if (
            token.kind in {"and", "comma"}
            and "period" in seen
            and beside(tokens, position, 1).kind == "period"
        ):
            rest = [other.kind for other in tokens[position : position + 8]]
            ends_a_run = (
                at(tokens, index - 1).kind in {"and", "comma"}
                and beside(tokens, index - 1, -1, ("comma",)).kind == "number"
            )
            if not ("each" in rest or ends_a_run or says_any(tokens[index:position], ("both",))):
                break
            seen.discard("period")
        elif token.kind not in _IN_A_TAIL and not (token.kind in BOUNDS and korean):
            stays = (
                token.kind in DIRECTIONS and not korean and position <= index + 1 + tokens[index + 1].baseline
            )
            verb = beside(tokens, index, -1)
            acts = verb.kind == "vague" or (verb.kind in {"word", "plain"} and verb.text.endswith("ed"))
            spent_on = (
                token.kind in {"on", "to"} and token.text != "with" and acts and not (has_metric or seen)
            )
            spent_on = spent_on and not _is_a_base(tokens, position)
            linked = linked or spent_on
            if not (
                stays
                or spent_on
                or (
                    token.kind == "on"
                    and beside(tokens, position, 1).kind in (*SCOPES, "period")
                    and not _names_the_next(tokens, position)
                    and token.text != "with"
                    and not _is_a_base(tokens, position)
                )
            ):
                break
        kind = "metric" if token.kind in METRICS else token.kind
        if kind in {"metric", "period", "company"} and not token.baseline:
            following = beside(tokens, position, 1, SKIPPABLE | {"colon"})
            is_its_own = (linked and (not korean or token.particle)) or (
                figure.baseline and token.particle == "에서"
            )
            is_its_own = is_its_own and not (kind == "company" and token.particle == "'s")
            starts_anew = (following.kind == "number" and not is_its_own) or (
                (token.kind == "margin" or (token.kind == "metric" and token.value.unit == "percent"))
                and figure.value.kind == "money"
            )
            misplaced = korean and kind != "metric" and not (linked or figure.particle)
            if (
                (kind in seen and kind != "metric")
                or starts_anew
                or misplaced
                or (kind == "metric" and has_metric and not linked and not _is_signed(token))
            ):
                break
            if kind == "company" and not linked:
                break
            seen.add(kind)
        if token.kind in MENTIONS:
            end = max(end, position + 1)
        linked = linked or token.kind in {"of", "at"} or token.particle == "의" or _modifies(token)
        open_ended = token.particle in _MODIFYING or _modifies(token)
        if kind == "metric" and korean and token.particle:
            return end + (
                at(tokens, end).kind in {"negative", "positive"}
                and token.particle != "에서"
                and not ends_clause(token)
            )
        position += 1
    return end


def _is_a_base(tokens: list[Token], index: int) -> bool:
    """ "On revenue of $9B" has a figure of its own."""
    account = step(tokens, index, 1, ("glue", "period"))
    return (
        at(tokens, account).kind == "metric" and beside(tokens, account, 1, ("of", "glue")).kind == "number"
    )


def _baseline_run(tokens: list[Token], index: int) -> Iterator[int]:
    for position in range(index + 1, min(index + 16, len(tokens))):
        token = tokens[position]
        if not token.baseline or token.kind == "number" or is_comparison(token.text):
            return
        yield position


def _leads_to_a_period(tokens: list[Token], index: int) -> bool:
    return beside(tokens, index, 1, ("plain", "glue", "at", "of")).kind in (
        "period",
        *SCOPES,
        "per_share",
        "diluted",
        "company",
    )


def _names_the_next(tokens: list[Token], index: int) -> bool:
    """ "On consolidated revenue of $9B"."""
    account = step(tokens, index, 1, SKIPPABLE | SCOPES | {"period"})
    return [token.kind for token in tokens[account : account + 2]] == ["metric", "of"]


def _is_signed(token: Token) -> bool:
    return token.kind == "profit" or (token.kind == "metric" and token.value.loss)


def _modifies(token: Token) -> bool:
    """넘는, 달하는, 이르는: a verb that leads on to a noun."""
    return token.kind in ("plain", "glue", *BOUNDS) and (token.text + token.particle).endswith(
        ("는", "까운", "박한", "넘은")
    )
