"""Claims about documents: audit opinions, key audit matters and filing dates."""

import re
from collections.abc import Iterator

from dartlab.checker.evidence import Evidence
from dartlab.checker.quotations import title_of
from dartlab.checker.reading.claims import Remark
from dartlab.checker.reading.neighbours import ends_clause, has
from dartlab.checker.reading.when import When
from dartlab.checker.verdicts import Figure, Verdict
from dartlab.data.model import Document, Entity
from dartlab.engines.measures import name_of

_ABOUT_AN_AUDIT = re.compile("감사|의견|audit|opinion")
_OPINION = re.compile(
    r"(?P<adverse>부 ?적 ?정|(?<![a-z])adverse(?= (?:audit )?opinion|\W*$))"
    r"|(?P<disclaimer>의견(?:을|이)? ?거절|disclaim(?:er|ed)(?: of| an| its)?(?: opinion)?)"
    r"|(?P<modified>비적정|(?<![a-z])modified(?= (?:audit )?opinion))"
    r"|(?P<unqualified>(?<![가-힣])적 ?정(?! ?(?:성|주가|가치|수준|가|선|하[게지]|한))|un-?qualified"
    r"|unmodified|clean(?= (?:\(|audit|opinion)))"
    r"|(?P<qualified>(?<![가-힣])한정(?![된돼되적해하])|(?<![a-z])qualified)",
    re.IGNORECASE,
)
_DENIED_AFTER = re.compile(r"[^.,;]{0,25}?(?:아니|아닙|아닌|않|없|못)")
_DENIED_BEFORE = re.compile(
    r"(?:\bno|\bnot|n't|\bnever|\bwithout|rather than|instead of)\b[^.,;]{0,40}$", re.IGNORECASE
)
_NAMES = {"unqualified": "적정", "qualified": "한정", "adverse": "부적정", "disclaimer": "의견거절"}
_AUDITOR = re.compile(r"(?<![가-힣])([가-힣]{2,8})회계법인")
_MATTERS = re.compile(r"핵심 ?감사 ?사항|(?:key|critical) audit matters?|\bKAMs?\b", re.IGNORECASE)
_NO_MATTERS = re.compile(r"없|않|\bno\b|\bnot\b|\bnone\b", re.IGNORECASE)
_MATTER_LEAD = re.compile(
    r"(?:으?로[는서]?|[은는이가])?\s*(?:\([^()]{0,20}\))?[은는]?\s*"
    r"(?::|(?:w(?:as|ere)|is|are|included?)\b:?)?",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"""["“‘'「]([^"“”‘’'「」]{4,200})["”’'」]""")
_MATTER_END = re.compile(
    r"(?:\s*(?:등|[0-9두세] ?(?:가지|건|개)))?(?:입니다|이다|였습니다|이었습니다|였다|이었다|이며|이고"
    r"|[을를이가] \S+(?:습니다|다))?[.\s]*$"
)
_BETWEEN_MATTERS = re.compile(
    r"[;,]\s+|(?<=[가-힣])[와과] (?=.{8})|\s(?:및|그리고|and)\s(?=.{8})|\(?[0-9]\)|[①-⑤]"
)
_SAYS = re.compile(
    r"(?:보고서|공시|주석)(?:에 따르면|에 의하면|에서 밝|에는|는)|according to"
    r"|(?:filing|report|10-[KQ]|20-F) (?:says|states|notes|lists|warns)",
    re.IGNORECASE,
)
_ALIKE = 0.8


class DocumentJudge:
    def __init__(self, text: str, evidence: Evidence) -> None:
        self._text, self._evidence = text, evidence
        self.established: list[Document] = []

    def judge(self, remarks: list[Remark]) -> Iterator[Figure]:
        """Outside a conversation only audits are judged, and most texts have no word of one."""
        texts = {remark.passage.text for remark in remarks} | {remark.heading for remark in remarks}
        if self._evidence.in_conversation or _ABOUT_AN_AUDIT.search(" ".join(texts).lower()):
            for remark in remarks:
                yield from self._judge(remark)

    def _judge(self, remark: Remark) -> Iterator[Figure]:
        start, end = remark.span
        words = remark.passage.text[start:end]
        if _ABOUT_AN_AUDIT.search(f"{words} {remark.heading}".lower()):
            for match in (
                _OPINION.finditer(remark.passage.text, start, end)
                if not remark.leads_in or remark.context.companies
                else ()
            ):
                yield self._opinion(remark, match)
            yield from self._matters(remark, start, end)
            yield from self._false_auditor(remark, start, end)
        if self._evidence.in_conversation:
            yield from self._attributions(remark, start, end)

    def _figure(
        self,
        remark: Remark,
        span: tuple[int, int],
        verdict: Verdict,
        reason: str,
        ref: str | None = None,
        expected: str | None = None,
    ) -> Figure:
        start, end = remark.passage.source_span(*span)
        return Figure(self._text[start:end], start, end, verdict, ref, expected, reason)

    def _subjects(self, remark: Remark, position: int) -> tuple[list[Entity], list[int]]:
        """The companies and years named in the clause, or else those in force."""
        near = [token for token in remark.tokens if abs(token.start - position) < 400 and not token.passing]
        opinions = (
            [
                match.start()
                for match in _OPINION.finditer(remark.passage.text, near[0].start, near[-1].end + 3)
            ]
            if near
            else []
        )
        previous = max((at for at in opinions if at < position), default=-1)
        lead = [token for token in near if previous < token.start < position]
        tail = []
        for token in (token for token in near if token.start > position):
            if token.kind in {"comma", "and", "stop"} or token.korean or ends_clause(token):
                break
            tail.append(token)
        companies = [company for token in lead if token.kind == "company" for company in token.value]
        earlier = [token.value for token in near if token.kind == "company" and token.start < position]
        whens = [token.value for token in tail if token.kind == "period"] or [
            token.value for token in lead if token.kind == "period"
        ]
        years = [year for when in whens or remark.context.whens if not when.day for year in _years(when)]
        years = years or [year for when in remark.context.whens for year in _years(when)]
        return list(dict.fromkeys(companies or (earlier[-1] if earlier else remark.context.companies))), years

    def _filed(
        self, remark: Remark, position: int, kind: str
    ) -> tuple[list[list[tuple[str | None, Document]]], str]:
        """For each company and year that is spoken of, its documents; or why there are none."""
        companies, years = self._subjects(remark, position)
        cites = [ref_id for token in remark.tokens if token.kind == "cite" for ref_id in token.value]
        cited = [
            (ref_id, ref.document)
            for ref_id in cites
            if (ref := self._evidence.refs.get(ref_id)) and ref.document and ref.document.kind == kind
        ]
        if remark.context.stranger:
            return [], f'"{remark.context.stranger}" is not a company that DartLab knows'
        companies = companies or list(dict.fromkeys(each.company for _, each in cited if each.company))
        groups = []
        for company in companies[:12]:
            held = [
                (ref_id, each)
                for ref_id, each in self._evidence.documents(company)
                if each.kind == kind and each.period
            ]
            held = [
                pair
                for pair in held
                if remark.context.scope in (None, pair[1].scope) or pair[1].scope is None
            ]
            open_years = {
                each.period.year
                for _, each in [pair for pair in held if pair in cited] or held
                if each.period
            }
            for year in years or (sorted(open_years) if cited else sorted(open_years)[-1:]) or [0]:
                group = [pair for pair in held if pair[1].period and pair[1].period.year == year]
                if not group:
                    what = name_of(kind).lower()
                    return [], f"the evidence has no {what} of {company.name}" + (
                        f" for {year}" if year else ""
                    )
                groups.append(
                    sorted(group, key=lambda pair: (pair not in cited, pair[1].scope == "separate"))
                )
        if cited and groups and not any(pair in cited for group in groups for pair in group):
            return [], f"the cited {cited[0][0]} is {title_of(cited[0][1])}"
        return groups, "" if groups else "the text does not say which company it is of"

    def _opinion(self, remark: Remark, match: re.Match[str]) -> Figure:
        text, said = remark.passage.text, match.lastgroup or ""
        glosses = (
            text[match.start() - 1 : match.start()] == "(" and text[match.end() : match.end() + 1] == ")"
        )
        after = text[match.end() : match.end() + 40]
        denied = bool(
            _DENIED_BEFORE.search(text[max(match.start() - 50, 0) : match.start()])
            or _DENIED_AFTER.match(re.split(r"[고며]\s|으로\s|지만", after)[0])
        )
        if (
            re.match(
                r"\W?(?: ?의견)?\W?(?:이란|은|는|이라는 것은)\s.*(?:뜻|의미|말합|보장|보증)"
                r"| opinion (?:means|does not|only)",
                text[match.end() : match.end() + 120],
            )
            and not glosses
        ):
            return self._figure(remark, match.span(), "exempt", "says what the term means")
        groups, missing = self._filed(remark, match.start(), "audit_opinion")
        if missing:
            return self._figure(remark, match.span(), "unsupported", missing)
        for ref_id, document in (group[0] for group in groups):
            filed = f"{document.text} ({_NAMES[document.text]})" if document.text in _NAMES else document.text
            agrees = document.text == said or (
                said == "modified" and document.text in _NAMES and document.text != "unqualified"
            )
            if agrees == denied:
                return self._figure(
                    remark, match.span(), "contradicted", f"{title_of(document)} is {filed}", ref_id, filed
                )
        self.established += [group[0][1] for group in groups]
        return self._figure(remark, match.span(), "supported", title_of(document), ref_id, filed)

    def _false_auditor(self, remark: Remark, start: int, end: int) -> Iterator[Figure]:
        """Two firms in one sentence tell of a change of auditor, whose years are not read."""
        named = list(_AUDITOR.finditer(remark.passage.text, start, end))
        groups = self._filed(remark, named[0].start(), "audit_opinion")[0] if len(named) == 1 else []
        filed = [(ref_id, each, _AUDITOR.match(each.title)) for group in groups for ref_id, each in group]
        if filed and all(
            firm and firm[1] not in named[0][1] and named[0][1] not in firm[1] for *_, firm in filed
        ):
            ref_id, document, _ = filed[0]
            yield self._figure(
                remark,
                named[0].span(),
                "contradicted",
                f"the auditor is another: {title_of(document)}",
                ref_id,
            )

    def _matters(self, remark: Remark, start: int, end: int) -> Iterator[Figure]:
        text = remark.passage.text
        named = _MATTERS.search(text, start, end)
        listed = (
            not named
            and _MATTERS.search(remark.heading)
            and (remark.context.listing or remark.context.in_table)
        )
        if not (named or listed):
            return
        end = next(
            (
                token.start
                for token in remark.tokens
                if token.kind == "cite" and token.start > (named.end() if named else start)
            ),
            end,
        )
        spans = [quote.span(1) for quote in _QUOTED.finditer(text, start, end)]
        if not spans:
            lead = _MATTER_LEAD.match(text, named.end(), end) if named else None
            if named and (
                not lead
                or not lead[0].strip()
                or re.search("다음|아래|follow|below", text[named.end() : end])
            ):
                return
            first = lead.end() if lead else start
            closing = _MATTER_END.search(text, max(first, end - 60), end)
            spans = [(first, closing.start() if closing else end)]
        for first, last in spans[:12]:
            first += len(text[first:last]) - len(text[first:last].lstrip())
            if last - first >= 2:
                yield self._matter(remark, (first, last))

    def _matter(self, remark: Remark, span: tuple[int, int]) -> Figure:
        said = remark.passage.text[span[0] : span[1]]
        groups, missing = self._filed(remark, span[0], "key_audit_matter")
        if missing:
            verdict: Verdict = "exempt" if _NO_MATTERS.search(said) and "has no" in missing else "unsupported"
            return self._figure(remark, span, verdict, missing)
        for group in groups:
            filed = "; ".join(dict.fromkeys(document.text for _, document in group))
            if not all(
                _overlap(part, filed) >= _ALIKE
                for part in _BETWEEN_MATTERS.split(said.partition(":")[0])
                if part.strip()
            ):
                same_script = said.isascii() == filed.isascii()
                reason = f"the key audit matters of {title_of(group[0][1])} are: {filed}"
                if not same_script:
                    reason = f"a translation cannot be compared, so quote it; {reason}"
                return self._figure(
                    remark, span, "contradicted" if same_script else "unsupported", reason, group[0][0], filed
                )
        ref_id, document = max(groups[0], key=lambda pair: _overlap(said, pair[1].text))
        self.established += [group[0][1] for group in groups]
        return self._figure(remark, span, "supported", title_of(document), ref_id, document.text)

    def _attributions(self, remark: Remark, start: int, end: int) -> Iterator[Figure]:
        """What a filing is said to say needs its ref, and a date given for it must be its date."""
        refs = [
            ref
            for token in remark.tokens
            if token.kind == "cite"
            for ref_id in token.value
            if (ref := self._evidence.refs.get(ref_id))
        ]
        documents = [(ref.id, ref.document) for ref in refs if ref.document]
        has_figure = has(remark.tokens, "number")
        says = _SAYS.search(remark.passage.text, start, end)
        audited = _OPINION.search(remark.passage.text, start, end) or _MATTERS.search(
            remark.passage.text, start, end
        )
        if (
            says
            and not (
                refs
                or has_figure
                or audited
                or remark.leads_in
                or _NO_MATTERS.search(remark.passage.text, start, end)
            )
            and re.search("보고서|공시|주석|filing|report|10-|20-F", remark.passage.text[start:end])
        ):
            yield self._figure(
                remark, says.span(), "unsupported", "a claim about a document needs the document's ref"
            )
        self.established += [document for _, document in documents]
        days = {
            day for _, each in documents for day in (each.source.date, each.period and each.period.end) if day
        }
        for token in remark.tokens if documents else ():
            when = token.value
            if token.kind == "period" and when.day and when.end_year and not has_figure:
                stated = (when.end_year, when.month, when.day)
                written = any(f"{stated[0]}" in each.text for _, each in documents) and not token.passing
                ref_id, document = documents[0]
                if stated not in {(day.year, day.month, day.day) for day in days} and not written:
                    yield self._figure(
                        remark,
                        (token.start, token.end),
                        "contradicted",
                        f"{ref_id} is {title_of(document)}",
                        ref_id,
                        str(document.source.date),
                    )


def _years(when: When) -> list[int]:
    last = when.year or when.end_year
    first = when.since.year if when.since else last
    return list(range(first, last + 1))[-12:] if first and last else []


def _overlap(said: str, filed: str) -> float:
    """The share of the claim's letter pairs that the filing has too. Spacing and particles may differ."""

    def pairs(text: str) -> set[str]:
        words = re.findall(
            r"[^\W\d]+", re.sub(r"(?<=[가-힣])(?:의|에 대한|에 관한| 관련)(?= )", "", text.lower())
        )
        return {word[index : index + 2] for word in words for index in range(len(word) - 1)}

    mine, whole = pairs(said), re.sub(r"[\W\d]", "", filed.lower())
    return sum(pair in whole for pair in mine) / len(mine) if mine else 1.0
