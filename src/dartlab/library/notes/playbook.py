"""Tips that the user has accepted, ranked by how often the answers that used them were verified."""

import hashlib
from contextlib import closing

import msgspec

from dartlab.base.errors import UsageError
from dartlab.evidence.outcomes import OutcomeLedger, TipRecord
from dartlab.evidence.schema import open_database
from dartlab.library.notes.store import notes_database

MAX_TIP_CHARACTERS = 400


class Tip(msgspec.Struct, frozen=True):
    id: str
    intent: str  # a skill's name
    sector: str  # empty for every sector
    text: str
    used: int = 0
    verified: int = 0
    score: float = 0.5


def accept_tip(text: str, intent: str, sector: str | None = None) -> Tip:
    text, intent, sector = " ".join(text.split()), intent.strip().casefold(), (sector or "").strip()
    if not intent or not 0 < len(text) <= MAX_TIP_CHARACTERS:
        raise UsageError(f"A tip needs an intent, and a text of at most {MAX_TIP_CHARACTERS} characters.")
    digest = hashlib.sha256(msgspec.json.encode([intent, sector, text])).hexdigest()
    row = (f"p-{digest[:10]}", intent, sector, text)
    with notes_database() as database, database.transaction() as connection:
        connection.execute("INSERT OR IGNORE INTO tips VALUES (?, ?, ?, ?)", row)
    return Tip(*row)


def ranked_tips(intent: str | None = None) -> list[Tip]:
    """Best first, by the mean of the Beta posterior of a verified answer, from a uniform prior."""
    with notes_database() as database:
        rows = database.query(
            "SELECT id, intent, sector, text FROM tips WHERE intent = coalesce(?, intent) ORDER BY rowid",
            (intent and intent.casefold(),),
        )
    if not rows:
        return []
    with closing(open_database()) as evidence:
        records = OutcomeLedger(evidence).tip_records()
    tips = [_scored(Tip(*row), records.get(row["id"], TipRecord())) for row in rows]
    return sorted(tips, key=lambda tip: -tip.score)


def tips_for(intent: str, sector: str | None = None, limit: int = 3) -> list[Tip]:
    fitting = [tip for tip in ranked_tips(intent) if tip.sector.casefold() in (sector or "").casefold()]
    chosen = fitting[:limit]
    # Without a turn of its own, a new tip could never overtake the established ones.
    untried = [tip for tip in fitting[limit:] if not tip.used]
    if untried and limit > 1 and all(tip.used for tip in chosen):
        chosen[-1] = untried[0]
    return chosen


def _scored(tip: Tip, record: TipRecord) -> Tip:
    score = (record.verified + 1) / (record.used + 2)
    return msgspec.structs.replace(tip, used=record.used, verified=record.verified, score=score)
