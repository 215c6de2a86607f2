"""Two companies that are compared over different fiscal years each keep their own."""

from dartlab.checker.reading.claims import Context
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.periods import When
from dartlab.checker.reading.tokens import Token

_FISCAL = ("fiscal", "fy", "회계")


def keep_own_years(tokens: list[Token], drafts: list[Draft], context: Context) -> None:
    """After "NVIDIA in fiscal 2026 and Intel in 2025", a figure of Intel's with no year is of 2025."""
    dates = [token for token in tokens if token.kind == "period" and any(map(str.isdigit, token.text))]
    years = [When(token.value.year) for token in dates if token.value.year]
    if not years:
        for draft in drafts:
            own = dict(context.own_years).get(draft.scene.subject().company) if context.own_years else None
            if own and draft.scene.whens == context.whens and len(draft.scene.companies) == 1:
                draft.scene.whens = (own,)
                draft.named.add("placed")
        return
    companies = list(
        dict.fromkeys(each for token in tokens if token.kind == "company" for each in token.value)
    )
    is_fiscal = any(mark in token.text.lower() for token in dates for mark in _FISCAL)
    are_paired = is_fiscal and len(companies) == len(years) == len(set(years)) == 2
    are_paired = are_paired and not any(token.value.quarter or token.value.since for token in dates)
    context.own_years = tuple(zip(companies, years, strict=True)) if are_paired else ()
