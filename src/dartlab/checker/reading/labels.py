"""Headings, lead-ins and table headers: words with no figure, which hold for what stands under them."""

from msgspec import Struct, field
from msgspec.structs import replace

from dartlab.checker.reading.claims import Context, Operation, Subject
from dartlab.checker.reading.mentions import Scene, mention
from dartlab.checker.reading.modifiers import is_unknown
from dartlab.checker.reading.narrowings import forms_named
from dartlab.checker.reading.neighbours import DIRECTIONS, METRICS, at, beside, has, is_verb, says_any, words
from dartlab.checker.reading.periods import is_comparison
from dartlab.checker.reading.quantities import CURRENCY_NAMES, Units
from dartlab.checker.reading.strangers import may_be_a_business
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When

_RESULTS = words(
    "results figures numbers performance business financials summary 실적 사업 성과 현황 요약 기준 수치"
)
_GENERIC = words("profit income liabilities assets 이익 부채 자산")
_MODALS = ("should", "could", "would", "수 있")
_RATES = words("증감률 증가율 감소율 성장률")
_SIZES = words("증가액 감소액 증감액 증가분 감소분")
_VERBS = words("is are was were had has 좋 부진 견조")
# Harmless in a sentence, but as a whole header they say which one is meant.
_PARTS_ALONE = words("opening prior previous before after low high korea 본사 이전 최저 최고")
_PARTS = words("% share percent percentage")
_BEFORE_A_HEAD = words("part word period glue consolidated separate and")
_FIRMS = words("양사 업체 회사 기업 상장사 대표주 종목 companies makers firms names stocks")


class Label(Struct, gc=False):
    scene: Scene = field(default_factory=Scene)
    operation: Operation | str = ""
    baseline: Subject | None = None
    units: Units | None = None
    forecast: bool = False
    assumed: bool = False
    falling: bool = False
    is_generic: bool = False  # "Profit" or "Liabilities", which a title may have narrowed
    unknown: tuple[str, ...] = ()
    names_metric: bool = False
    forms: frozenset[str] = frozenset()  # "Diluted", of an account that another header names


def read_label(tokens: list[Token], before: Scene | None = None) -> Label:
    """`before` is the label above or to the left, which "margin" or 증감률 may refer to."""
    label = Label(Scene(metrics=before.metrics, profit=before.profit) if before else Scene())
    baseline = Scene()
    kinds = {token.kind for token in tokens}
    for index, token in enumerate(tokens):
        if token.kind == "period" and token.value.length and not token.value.year:
            baseline.whens = baseline.whens or (
                (When(years_back=token.value.length, length=token.value.length),)
                if kinds & {"cagr", "change"}
                else ()
            )
        elif token.kind == "units":
            label.units = _with(label.units, token.value)
        elif token.text in CURRENCY_NAMES and "units" in kinds:
            label.units = _with(label.units, Units("money", CURRENCY_NAMES[token.text]))
        elif token.kind == "change" and token.text.lower().startswith(("pct", "percent")):
            label.units = Units("percent")
        elif token.kind == "of" and token.text.startswith("as a"):
            label.operation = "share"
        elif token.kind == "of" and at(tokens, index - 1).text.lower() in _PARTS:
            label.operation, label.unknown = (
                "share",
                label.unknown[: -1 if tokens[index - 1].kind == "vague" else None],
            )
        elif token.baseline or (label.operation == "share" and token.kind in METRICS):
            mention(tokens, index, baseline)
        elif token.kind in (
            "company",
            "period",
            "consolidated",
            "separate",
            "variant",
            "per_share",
            "diluted",
            "owners",
            *METRICS,
        ) or (token.kind == "loss" and not label.names_metric):
            label.names_metric |= mention(tokens, index, label.scene, label.names_metric) == "metric"
        elif is_unknown(token) or token.kind in {"vague", "negation"} or _is_a_part_alone(tokens):
            label.unknown += (token.text,)
    if not label.names_metric:
        label.scene.metrics = ()
        label.forms = forms_named(tokens) if kinds & {"diluted", "owners"} else frozenset()
        label.forms |= {"current"} if [token.text.lower() for token in tokens] == ["current"] else set()
    if baseline.subject() != Subject():
        label.baseline = baseline.subject()
    named = next((kind for kind in ("cagr", "gap", "change") if kind in kinds), "")
    directed = (
        any(token.kind in {"up", "down"} and token.text not in ("성장",) for token in tokens)
        and len(tokens) < 6
        and not is_verb(tokens[-1])
    )
    compared = "share" if baseline.metrics else "change" if label.baseline or directed else ""
    label.operation = label.operation or named or compared
    if label.scene.whens and label.scene.whens[-1].since and label.operation:
        label.baseline = Subject(when=label.scene.whens[-1].since)
    label.forecast = "forecast" in kinds or any(
        token.kind == "word" and token.text in "EF" and beside(tokens, index, -1).kind == "period"
        for index, token in enumerate(tokens)
    )
    label.unknown = tuple(word for word in label.unknown if word not in {"E", "F"})
    label.assumed = "assume" in kinds
    label.falling = "down" in kinds and "up" not in kinds and len(tokens) < 4
    label.is_generic = bool(tokens) and tokens[0].text.lower() in _GENERIC
    is_a_rate = len(tokens) == 1 and is_comparison(tokens[0].text)
    if not label.units and (is_a_rate or any(token.text + token.particle in _RATES for token in tokens)):
        label.units = Units("percent")
    return label


def _is_a_part_alone(tokens: list[Token]) -> bool:
    return len(tokens) == 1 and tokens[0].text.lower() in _PARTS_ALONE


def _with(earlier: Units | None, later: Units) -> Units:
    """ "USD, in millions" comes in two parts; in "(억 원, %)" the money matters, as ratios are known."""
    if earlier is None or earlier.kind != "money":
        return later
    if later.kind != "money":
        return earlier
    return Units(
        "money", earlier.currency or later.currency, earlier.scale if earlier.scale > 1 else later.scale
    )


def set_frame(context: Context, tokens: list[Token], *, is_title: bool, leads_in: bool) -> None:
    """What a sentence with no figure says of those to come. Its companies and periods are carried already."""
    if not (is_title or leads_in or has(tokens, "units")):
        return
    label = read_label(tokens)
    if label.units and (label.units.scale > 1 or label.units.kind != "money" or not context.units):
        context.units = label.units if label.units.kind == "money" or is_title or leads_in else context.units
    if not (is_title or leads_in):
        return
    context.forecast |= label.forecast and any(
        token.text in {"E", "F"} or (token.kind == "forecast" and not token.text.lower().startswith(_MODALS))
        for token in tokens[-11:]
    )
    context.assumed = label.assumed and len(tokens) < 6
    is_a_ratio = any(each.unit == "percent" for each in label.scene.metrics) and not has(tokens, "change")
    if label.operation in {"change", "cagr"} and len(label.scene.metrics) == 1 and not is_a_ratio:
        context.operation = label.operation  # type: ignore[assignment]
    _set_measure(context, tokens, label)
    if label.baseline and label.baseline.when and not label.baseline.when.length:
        context.baseline = replace(label.baseline, company=None, metric=None)
    title = [token for token in tokens if token.kind not in {"colon", "code", "open", "close", "cite"}]
    parts = [token.text for index, token in enumerate(tokens) if _qualifies(tokens, index)]
    # A title of one or two words that we do not know may be a segment, a product or another company.
    if 0 < len(title) <= 2 and all(map(is_unknown, title)) and title[0].particle not in {"에서", "부터"}:
        is_ordinary = len(title) == 1 and title[0].korean and not may_be_a_business(title[0])
        parts = parts if is_ordinary else [token.text for token in title]
    context.unknown = (*context.unknown, *parts)[-8:]


def _set_measure(context: Context, title: list[Token], label: Label) -> None:
    """The quarter, the change or the whole that a title gives to the bare figures right under it."""
    whens = label.scene.whens
    is_a_remark = title[-1].kind != "colon" and says_any(title, _VERBS)
    has_a_part = len(whens) == 1 and whens[0].quarter and not (whens[0].since or is_a_remark)
    context.part = whens[0] if has_a_part else None
    is_general = not label.names_metric and len(title) < 11
    nouns = [token for token in title if is_general and (token.kind == "change" or token.value == "noun")]
    # Under "Growth" an amount is still a level, but not under 증가액.
    is_of_amounts = any((token.text + token.particle)[:3] in _SIZES for token in nouns)
    context.changes = frozenset(("percent", "money") if is_of_amounts else ("percent",) if nouns else ())
    context.falling = bool(nouns) and has(title, "down") and not has(title, "up")
    is_of_shares = is_general and label.operation == "share"
    context.titled_whole = label.baseline.metric if label.baseline and is_of_shares else None


def _qualifies(tokens: list[Token], index: int) -> bool:
    token, after = tokens[index], at(tokens, index + 1)
    if token.kind == "part":
        describes = (
            has(tokens[index + 1 : index + (12 if has(tokens[index : index + 8], "comma") else 4)], "company")
            or after.kind in {"code", "word"}
            or beside(tokens, index, 1, ("part", "word")).text in _FIRMS
            or after.text in {"회사", "기업", "업계", "업황", "호황", "companies", "수요", "demand"}
        )
        in_a_remark = (
            len(tokens) > 4 and after.kind in ("plain", "vague", *DIRECTIONS) and after.text not in _RESULTS
        )
        head = beside(tokens, index, 1, _BEFORE_A_HEAD)
        is_a_subject = (
            head.kind in {"metric", "colon", "open", ""} or head.text in _RESULTS or token.particle == "별"
        )
        in_a_remark |= len(tokens) > 8 and says_any(tokens[:index][-4:], ("with",))
        in_a_remark |= len(tokens) > 4 and not (
            is_a_subject or beside(tokens, index, -1).kind in {"by", "at"}
        )
        is_an_adverb = len(tokens) > 6 and token.text == "together" and tokens[index - 1].kind == "plain"
        return token.particle in {"", "의", "별", "은", "는"} and not (
            describes or in_a_remark or is_an_adverb
        )
    return (
        is_unknown(token)
        and token.particle in {"", "의"}
        and (
            (after.kind == "metric" and not after.value.loose)
            or (after.text in {"실적", "results"} and at(tokens, index - 1).kind == "company")
        )
    )
