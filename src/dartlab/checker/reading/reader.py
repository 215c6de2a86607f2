"""Reads a whole text into claims, carrying the subject from headings to lists to sentences."""

import re
from itertools import chain, dropwhile

from msgspec.structs import replace

from dartlab.checker.reading.afterthoughts import fill_in, note_currency
from dartlab.checker.reading.asides import introduce_company, introduce_period
from dartlab.checker.reading.carrying import point_back
from dartlab.checker.reading.claims import Claim, Context, Reading, Remark, Subject
from dartlab.checker.reading.datings import misdated, mistitled
from dartlab.checker.reading.familiar import RememberingLexer
from dartlab.checker.reading.figures import settle_numbers
from dartlab.checker.reading.labels import read_label, set_frame
from dartlab.checker.reading.layout import Grid, Line, Passage, read_layout
from dartlab.checker.reading.lexicon import Lexicon, Metric
from dartlab.checker.reading.narrowings import forms_named, is_cumulative
from dartlab.checker.reading.neighbours import has, kinds_of
from dartlab.checker.reading.notes import doubt_disowned
from dartlab.checker.reading.openings import look_ahead, noted_units
from dartlab.checker.reading.placing import give_years_their_part, place_periods
from dartlab.checker.reading.pronouns import resolve_pronouns
from dartlab.checker.reading.quantities import Quantity
from dartlab.checker.reading.roles import parse, sentences
from dartlab.checker.reading.sentence import Sentence
from dartlab.checker.reading.short_names import resolve_short_names
from dartlab.checker.reading.tables import cell_contexts, complete_rows
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When
from dartlab.data.model import Scope

_LIST_NUMBER = re.compile(r"\s*(\d{1,2}(?:\.\d{1,2})?|\d{1,2}-\d{1,2})(?:\.(?= )|\))")
_SECTION_NUMBER = re.compile(r"\s*([1-9]\.[1-9](?= (?:[가-힣]{3}|[A-Z][a-z]{3})\D{0,30}$)|[Ⅰ-Ⅻ](?=\.))")
_DIGIT = re.compile(r"[\d①-⑳❶-❿¹²³⁴-⁹]")
_NUMERALS = frozenset({"number", "numeral", "period", "cite"})
_NO_CLAIM = {"period": "a date or period", "company": "a code", "variant": "the name of a scenario"}


class Reader:
    def __init__(self, lexicon: Lexicon, this_year: int, context: Context, asked: list[Quantity]) -> None:
        self._lexicon, self._this_year, self._asked = lexicon, this_year, asked
        self.context = context
        self._reading = Reading()
        self._sections: list[tuple[int, Context]] = []  # the context before the first heading of each level
        self._lists: list[Context] = []  # and before the first item at each depth
        self._heading = ""
        self._opening: list[list[Token]] = []
        self._titled = context.copy()  # as the last heading left it
        self._title_accounts: dict[int, tuple[Metric, ...]] = {}  # of the open headings, by level
        self._listed_since: When | None = None  # the period of a list's first item
        self._first_of_paragraph: Subject | None = None
        self._item_set_scope = True
        self._scopes_listed: set[Scope | None] = set()
        self._doubted: dict[tuple[int, int], str] = {}  # periods, by where they stand in the source

    def read(self, text: str) -> Reading:
        blocks = list(read_layout(text))
        rows = [self._rows(block) for block in blocks]
        resolve_short_names([cell for block in rows for row in block for cell in row])
        worded = [each[0][0] for block, each in zip(blocks, rows, strict=True) if isinstance(block, Line)]
        resolve_pronouns(worded)
        lines = parse(worded)
        self._opening = self._first_with_a_figure(lines)
        self.context.units = self.context.units or noted_units(chain.from_iterable(lines))
        parsed = iter(lines)
        for block, cells, following in zip(blocks, rows, [*blocks[1:], None], strict=False):
            if isinstance(block, Grid):
                self._leave_lists(block.level)
                self._table(block, cells, following)
                self._end_frame()
            else:
                self._line(block, next(parsed), following)
        if self._doubted:
            kept = [each for each in self._reading.claims if (each.start, each.end) not in self._doubted]
            self._reading.claims = kept + [Claim(*span, doubt=why) for span, why in self._doubted.items()]
        self._reading.claims.sort(key=lambda claim: claim.start)
        fill_in(self._reading)
        note_currency(self._reading)
        doubt_disowned(self._reading)
        return self._reading

    def _first_with_a_figure(self, lines: list[list[list[Token]]]) -> list[list[Token]]:
        """With the sentence after it. In a conversation, the question and citations say what is left out."""
        rest = dropwhile(lambda tokens: not has(tokens, "number"), chain.from_iterable(lines))
        return [] if self._lexicon.labels else [next(rest, []), next(rest, [])]

    def _line(self, line: Line, found: list[list[Token]], following: Line | Grid | None) -> None:
        if line.kind == "heading":
            self._leave_lists(0)
            self._end_frame()
            self._enter_section(line.level)
        else:
            self._leave_lists(line.level)
            if line.kind == "item":
                self._enter_item(line.level)
            elif line.opens_block and not line.level:
                self._return_to_the_title()
                self.context.baseline = self.context.baseline if self.context.span else None
        nests = (
            isinstance(following, Line)
            and following.kind == "item"
            and following.level > line.level * (line.kind != "heading")
        )
        leads_in = isinstance(following, Grid) or nests or line.passage.text.rstrip().endswith(":")
        before, first = self.context.when, len(self._reading.claims)
        for tokens in found:
            if self._opening and tokens is self._opening[0]:
                look_ahead(self.context, *self._opening)
            self._sentence(line.passage, tokens, self.context)
            kinds = self._reading.remarks[-1].kinds
            if "number" not in kinds and (leads_in or line.kind == "heading" or "units" in kinds):
                last = tokens is found[-1] or (
                    tokens is found[max(len(found) - 2, 0)] and found[-1][0].kind == "open"
                )
                set_frame(self.context, tokens, is_title=line.kind == "heading", leads_in=leads_in and last)
                if line.kind == "heading" or (leads_in and last):
                    cumulative = {"cumulative"} if is_cumulative(line.passage.text, tokens) else set()
                    self.context.forms |= forms_named(tokens) | cumulative
            elif "units" in kinds:
                scales = (token.value for token in tokens if token.kind == "units" and token.value.scale > 1)
                self.context.units = next(scales, self.context.units)
        if found and (line.kind == "heading" or leads_in):
            self._reading.remarks[-1].leads_in = True
            self._heading = line.passage.text
        if line.kind == "heading":
            self._titled = self.context.copy()
            is_plain = len(self.context.metrics) == 1 and not self.context.qualifiers
            self._title_accounts[line.level] = self.context.metrics if is_plain else ()
        if line.kind == "prose" and not (self._first_of_paragraph or leads_in):
            stated = (claim.subjects[0] for claim in self._reading.claims[first:] if claim.subjects)
            self._first_of_paragraph = next(stated, None)
        elif line.kind != "prose" or leads_in:
            self._first_of_paragraph = None
        if line.kind == "item":
            self._leave_item(before, [claim for claim in self._reading.claims[first:] if claim.subjects])

    def _rows(self, block: Line | Grid) -> list[list[list[Token]]]:
        """The tokens of each cell. A line is a table of one."""
        if isinstance(block, Line):
            return [[self._words(block.passage)]]
        return [[self._words(first), *map(self._tokens, rest)] for first, *rest in block.rows]

    def _tokens(self, passage: Passage) -> list[Token]:
        return RememberingLexer(passage.text, self._lexicon).tokens()

    def _words(self, passage: Passage) -> list[Token]:
        """Its tokens, without the number that it may have in a list."""
        tokens = self._tokens(passage)
        if number := _LIST_NUMBER.match(passage.text) or _SECTION_NUMBER.match(passage.text):
            self._exempt(passage, number.start(1), number.end(1), "a list or footnote number")
            tokens = [token for token in tokens if token.start >= number.end()]
        return tokens

    def _sentence(self, passage: Passage, tokens: list[Token], context: Context) -> None:
        kinds = kinds_of(tokens)
        point_back(tokens, context)
        if not context.whens:
            introduce_period(tokens)
        if context.part and context.listing and not context.in_table:
            give_years_their_part(tokens, context.part)
        if is_dated := "period" in kinds:
            place_periods(tokens, context.when, context.span, self._this_year)
        if not context.companies:
            introduce_company(tokens)
        whens, recent = context.whens, context.recent
        sentence = Sentence(tokens, kinds, context, self._this_year, self._asked)
        claims, movements = sentence.read()
        if is_dated and not context.in_table:
            self._doubt(passage, misdated(tokens, claims, whens, recent))
        for claim in (*claims, *movements):
            claim.start, claim.end = passage.source_span(claim.start, claim.end)
        for bearing in sentence.bearings:
            bearing.start, bearing.end = passage.source_span(bearing.start, bearing.end)
        self._reading.bearings += sentence.bearings
        self._reading.claims += claims
        self._reading.movements += movements
        if not kinds.isdisjoint(_NUMERALS) or _DIGIT.search(passage.text, tokens[0].start, tokens[-1].end):
            self._report_numerals(passage, tokens)
        self._reading.remarks.append(Remark(passage, tokens, kinds, context.copy(), self._heading))

    def _report_numerals(self, passage: Passage, tokens: list[Token]) -> None:
        """Those that are no figure: citations, dates, codes and parts of names."""
        for token in tokens:
            if token.kind == "number":
                continue
            if token.kind == "cite":
                self._reading.citations.append((*passage.source_span(token.start, token.end), token.value))
            elif token.kind == "numeral":
                span = passage.source_span(token.start, token.end)
                self._reading.claims.append(Claim(*span, doubt="a numeral that could not be read"))
            # A period may run on past its first word, and an idiom may have made it another kind of token.
            elif not (word := passage.text[token.start : token.end]).isalpha() and _DIGIT.search(word):
                is_explained = isinstance(token.value, str) and token.kind != "variant"
                reason = token.value if is_explained else _NO_CLAIM.get(token.kind)
                self._exempt(passage, token.start, token.end, reason or "part of a name")

    def _exempt(self, passage: Passage, start: int, end: int, reason: str) -> None:
        self._reading.claims.append(Claim(*passage.source_span(start, end), exempt=reason))

    def _doubt(self, passage: Passage, reasons: dict[Token, str]) -> None:
        for token, reason in reasons.items():
            self._doubted[passage.source_span(token.start, token.end)] = reason

    def _table(self, grid: Grid, worded: list[list[list[Token]]], following: Line | Grid | None) -> None:
        cells = list(map(parse, worded))
        if isinstance(following, Line) and len(following.passage.text) < 80:  # a caption under the table
            tokens = [
                token for each in sentences(self._tokens(following.passage)) for token in settle_numbers(each)
            ]
            if not has(tokens, "number"):
                caption = read_label(tokens)
                self.context.units = self.context.units or caption.units
                self.context.scope = self.context.scope or (
                    caption.scene.scope if len(tokens) < 5 and not caption.scene.companies else None
                )
        rows = [[cell[0] if cell else [] for cell in row] for row in cells]
        lead_in, title, before = self._heading, self._reading.remarks[-1:], len(self._reading.claims)
        complete_rows(rows, lead_in)
        texts = [
            tuple(
                cell.text
                for index, (cell, tokens) in enumerate(zip(*both, strict=True))
                if not index or all(token.kind != "cite" for token in tokens)
            )[:12]
            for both in zip(grid.rows, rows, strict=True)
        ]
        for row, column, context in cell_contexts(rows, self.context, self._this_year):
            titles = grid.rows[0][column : column + 1] + grid.rows[row][:1] if row and column else []
            self._heading = " ".join(title.text for title in titles)
            context.row, first = grid.rows[row][0].text, len(self._reading.claims)
            for tokens in cells[row][column]:
                self._sentence(grid.rows[row][column], list(map(replace, tokens)), context)
            for claim in (
                self._reading.claims[first:] if len(titles) == 2 and len(cells[row][column]) == 1 else ()
            ):
                if all(token.kind in {"number", "cite"} for token in rows[row][column]):
                    claim.headers = (lead_in, titles[0].text, *texts[row])
        self._heading = lead_in
        if title and title[0].leads_in and not has(title[0].tokens, "number"):
            self._doubt(title[0].passage, mistitled(title[0].tokens, self._reading.claims[before:]))

    def _enter_section(self, level: int) -> None:
        while self._sections and self._sections[-1][0] > level:
            self._sections.pop()
        if self._sections and self._sections[-1][0] == level:
            self._restore(self._sections[-1][1])
            if self._titled.whens and not self._sections[-1][1].whens:
                self.context.whens = self._titled.whens
        else:
            self._return_to_the_title()
            self._sections.append((level, self.context.copy()))
        self._title_accounts = {each: named for each, named in self._title_accounts.items() if each < level}
        above = next(reversed(self._title_accounts.values()), ())
        self.context.metrics, self.context.qualifiers, self.context.baseline = above, (), None

    def _return_to_the_title(self) -> None:
        """After a paragraph that wandered from its heading's company and period, those hold again."""
        first, self._first_of_paragraph = self._first_of_paragraph, None
        title, context = self._titled, self.context
        if first and self._sections and (first.company,) == title.companies and (first.when,) == title.whens:
            context.companies, context.whens = title.companies, title.whens

    def _restore(self, outer: Context) -> None:
        """Back to what held outside. A company or period first named inside carries on."""
        inner, self.context = self.context, outer.copy()
        if not outer.companies:
            self.context.companies, self.context.stranger = inner.companies, inner.stranger
        if not outer.whens:
            self.context.whens, self.context.span = inner.whens, inner.span
        self.context.units, self.context.recent = outer.units or inner.units, inner.recent
        self.context.cast = inner.cast

    def _enter_item(self, depth: int) -> None:
        if len(self._lists) < depth:
            self._lists += [self.context.copy()] * (depth - len(self._lists))
        else:
            outer, context = self._lists[-1], self.context
            context.forecast, context.assumed, context.unknown = outer.forecast, outer.assumed, outer.unknown
            context.variants, context.stranger = (
                outer.variants,
                outer.stranger if outer.companies else context.stranger,
            )
            context.scope = outer.scope or (context.scope if self._item_set_scope else None)
            if len(outer.metrics) == 1:
                context.metrics, context.operation, context.qualifiers = (
                    outer.metrics,
                    outer.operation,
                    outer.qualifiers,
                )
        self.context.listing = True

    def _leave_item(self, before: When | None, claims: list[Claim]) -> None:
        """The next item goes on from how this one began, not from where its remarks wandered."""
        context = self.context
        first = claims[0].subjects[0] if claims else None
        self._scopes_listed |= {claim.subjects[0].scope for claim in claims}
        self._item_set_scope = first is None or first.scope == context.scope
        above = self._lists[-1].when
        is_a_part = first and first.when and first.when.quarter and above and not above.quarter
        if (
            is_a_part
            and above == before
            and not self._lists[-1].metrics
            and self._listed_since is None
            and context.recent[-2:-1]
            and context.recent[-2].when == above
        ):
            context.whens = self._lists[-1].whens  # one line on a quarter, among the year's
        elif first and first.when and first.when == before:
            context.whens = (first.when,)
        elif (
            first
            and context.when
            and self._listed_since
            and context.when.order > self._listed_since.order
            and context.when.part == self._listed_since.part
        ):
            context.span = replace(context.when, since=self._listed_since)
        elif (
            first
            and context.when
            and self._listed_since
            and context.when.order < self._listed_since.order
            and context.when.part == self._listed_since.part
            and not context.when.since
        ):
            context.span = replace(self._listed_since, since=context.when)
        elif first:
            self._listed_since = context.when
        if (
            first
            and first.company
            and len(claims[0].subjects) == 1
            and self._lists[-1].companies == (first.company,)
        ):
            context.companies = (first.company,)

    def _leave_lists(self, depth: int) -> None:
        if len(self._lists) > depth:
            if self._scopes_listed > {
                "separate"
            }:  # an item among consolidated ones does not outlast the list
                self.context.scope = self._lists[depth].scope
            self._scopes_listed, self.context.last_claims = set(), []
            self._return_to(self._lists[depth], nested=depth > 0)
            del self._lists[depth:]
            if not depth:
                self.context.listing, self._listed_since = False, None
                self._end_frame()

    def _return_to(self, outer: Context, *, nested: bool) -> None:
        """What an item's own list went into does not hold for the next item."""
        context = self.context
        if nested:
            context.whens, context.companies = (
                outer.whens or context.whens,
                outer.companies or context.companies,
            )
        elif context.span and context.when and context.when.order < context.span.order:
            context.whens = (replace(context.span, since=None),)  # the latest year was listed first
        if len(outer.metrics) == 1 and not nested:
            context.metrics = outer.metrics

    def _end_frame(self) -> None:
        """What a lead-in said ends with its list or table; what a heading said does not."""
        frame = self._titled
        self.context.forecast, self.context.assumed, self.context.unknown = (
            frame.forecast,
            frame.assumed,
            frame.unknown,
        )
        self.context.variants, self.context.forms = frame.variants, frame.forms
        self.context.part, self.context.titled_whole = None, None
        self.context.changes, self.context.falling = frozenset(), False
