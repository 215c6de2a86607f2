"""One invented company whose later report can restate the earlier, and a question about it."""

from dartlab.data import companies
from dartlab.data.statements.ingest import ingest_dart_rows
from tests.support.invented import standard_row

CODE, NAME, SECTOR = "999990", "누리정밀", "정밀기기 제조업"
PANEL = [
    "call",
    "EngineCall",
    {"apiRef": "Company.panel", "args": {"stockCode": CODE, "topic": "IS", "freq": "Y"}},
]
QUESTION = f"{NAME} 2023년 매출액은?"
TRUE_ANSWER = f"{NAME}의 2023년 매출액은 12.3조 원입니다."


def file_annual_report(year=2023, revenue=(123, 101), operating_income=(15, 12)):
    """Each pair is that year's amount and the year before's, in 천억 원."""
    companies.remember([companies.Sighting(CODE, NAME, industry=SECTOR, listed=True)])
    rows = [
        standard_row(account, year, thstrm_amount=now * 10**11, frmtrm_amount=before * 10**11, currency="KRW")
        for account, (now, before) in {"revenue": revenue, "operating_income": operating_income}.items()
    ]
    ingest_dart_rows(rows, stock_code=CODE, scope="consolidated")
    return companies.entity(CODE)
