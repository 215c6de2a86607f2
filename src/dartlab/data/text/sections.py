"""Stored sections, and full-text search over them.

Korean attaches particles to words and joins nouns without spaces, so Hangul is indexed as overlapping pairs
of syllables. Any word of two syllables or more is then a phrase of pairs, wherever it stands in a longer one.
"""

import re
import sqlite3
import unicodedata
from collections.abc import Sequence

from dartlab.base.errors import UsageError
from dartlab.data import companies
from dartlab.data.filings import Filing, save_filings
from dartlab.data.freshness import mark_stored
from dartlab.data.model import Document, Entity
from dartlab.data.records import records

MAX_QUERY_CHARACTERS = 500
_EXCERPT_CHARACTERS = 400
_HANGUL = re.compile(r"[가-힣]+")
_RUN = re.compile(r"[가-힣]+|[^\W_가-힣]+")
_PARTICLE = re.compile(
    r"(?:(?<=[가-힣]{2})|(?<=[0-9a-z]))"
    r"(?:(?:에서|에게|으로|부터|까지|보다|처럼|[에로와과])[는도의]?|이나|이란|이라는|[은는이가을를의도만])$"
)
_FROM = "FROM sections JOIN filings ON filings.company = sections.company AND filings.id = filing"
_COLUMNS = "filings.*, sections.title AS heading, sections.text"


def _pairs(run: re.Match[str]) -> str:
    word = run[0]
    return f" {' '.join(word[start : start + 2] for start in range(max(len(word) - 1, 1)))} "


def _indexed(text: str) -> str:
    return _HANGUL.sub(_pairs, unicodedata.normalize("NFKC", text))


def save_sections(filing: Filing, sections: Sequence[tuple[str, str]]) -> None:
    """Replaces whatever was stored of this filing. `sections` are titles and texts, in order."""
    save_filings([filing], listed=False)
    with records().transaction() as connection:
        where = "FROM sections WHERE company = ? AND filing = ?"
        old = connection.execute(f"SELECT id, title, text {where} ORDER BY position", filing[:2]).fetchall()
        if [(title, text) for _, title, text in old] != list(sections):
            connection.executemany(
                "INSERT INTO section_words (section_words, rowid, title, text) VALUES ('delete', ?, ?, ?)",
                [(number, _indexed(title), _indexed(text)) for number, title, text in old],
            )
            connection.execute(f"DELETE {where}", filing[:2])
            for position, (title, text) in enumerate(sections):
                added = connection.execute(
                    "INSERT INTO sections VALUES (NULL, ?, ?, ?, ?, ?)", [*filing[:2], position, title, text]
                )
                connection.execute(
                    "INSERT INTO section_words (rowid, title, text) VALUES (?, ?, ?)",
                    [added.lastrowid, _indexed(title), _indexed(text)],
                )
    mark_stored("text", [filing.company])


def filings_with_text(company: str) -> list[Filing]:
    """The latest period first, and within a period the latest amendment."""
    order = "ORDER BY period_end DESC, filed DESC, filing DESC"
    query = f"SELECT DISTINCT filings.* {_FROM} WHERE sections.company = ? {order}"
    return [Filing(*row) for row in records().query(query, [company])]


def stored_sections(company: Entity, filing: Filing) -> list[Document]:
    query = f"SELECT {_COLUMNS} {_FROM} WHERE sections.company = ? AND filing = ? ORDER BY position"
    return [_document(row, row["text"]) for row in records().query(query, [company.id, filing.id])]


def _document(row: sqlite3.Row, text: str) -> Document:
    filing = Filing(*row[: len(Filing._fields)])
    return Document(companies.entity(filing.company), "section", row["heading"], text, filing.source)


def search_sections(query: str, company: Entity | None, limit: int) -> list[Document]:
    """Sections that hold every word, best first, cut to the passage. A repeated passage is given once."""
    if len(query) > MAX_QUERY_CHARACTERS:
        raise UsageError(f"A search takes {MAX_QUERY_CHARACTERS} characters at most.")
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", query).lower())
    terms = list(dict.fromkeys(run for word in words for run in _RUN.findall(_PARTICLE.sub("", word))))
    if not terms:
        raise UsageError("Give at least one word to search for.")
    # Only letters and digits are left, and each term is quoted, so nothing typed can act as FTS syntax.
    match = " ".join(f'"{_indexed(term)}"' + ("*" if re.fullmatch("[가-힣]", term) else "") for term in terms)
    ranked = records().query(
        f"SELECT sections.id {_FROM} JOIN section_words ON section_words.rowid = sections.id "
        "WHERE section_words MATCH ? AND sections.company = coalesce(?, sections.company) "
        "ORDER BY bm25(section_words, 3, 1), filed DESC LIMIT ?",
        [match, company and company.id, max(limit, 0) * 10],
    )
    passages: dict[tuple[str, str], Document] = {}
    for (number,) in ranked:
        row = records().query(f"SELECT {_COLUMNS} {_FROM} WHERE sections.id = ?", [number])[0]
        document = _document(row, _excerpt(row["text"], terms))
        same = passages.setdefault((row["company"], document.text), document)
        if str(document.source.date) > str(same.source.date):
            passages[row["company"], document.text] = document
    return list(passages.values())[:limit]


def _excerpt(text: str, terms: Sequence[str]) -> str:
    """The stretch in which the most different terms stand together."""
    # English words match by stem, so their endings are left off here too.
    stems = [term[: max(len(term) - 3, 4)] if term.isascii() and term.isalpha() else term for term in terms]
    pattern = re.compile("|".join(rf"\b{stem}" if stem.isascii() else stem for stem in stems), re.IGNORECASE)
    places = [hit.start() for hit, _ in zip(pattern.finditer(text), range(300), strict=False)] or [0]

    def variety(place: int) -> int:
        return len({hit.lower() for hit in pattern.findall(text, place, place + _EXCERPT_CHARACTERS // 2)})

    start = max(max(places, key=variety) - _EXCERPT_CHARACTERS // 4, 0)
    words = text[start : start + _EXCERPT_CHARACTERS].split()
    before, after = start > 0, start + _EXCERPT_CHARACTERS < len(text)
    # A figure cut in two would read as another figure.
    whole = words[before : len(words) - after] or words
    return " ".join(["…"] * before + whole + ["…"] * after)
