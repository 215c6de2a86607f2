"""Invented files and replies in the shapes that DART and its neighbours use."""

import io
import json
import zipfile

import polars as pl

from dartlab.data.importing import import_paths

LISTING = """회사명,시장구분,종목코드,업종,주요제품,상장일,결산월
한빛전자,유가,000110,반도체 제조업,"메모리, 센서",1999-03-24,12월
누리소재,코스닥,0123A0,반도체 제조업,웨이퍼,2025-01-13,03월
"""


def imported(folder, name, content):
    """The report on one file."""
    path = folder / name
    content = json.dumps(content) if isinstance(content, dict) else content
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return import_paths([path]).files[-1]


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def parquet(rows):
    content = io.BytesIO()
    pl.DataFrame(rows, infer_schema_length=None).write_parquet(content)
    return content.getvalue()


def kind_page(listing=LISTING):
    rows = (pl.read_csv(listing.encode(), has_header=False, infer_schema=False)).rows()
    table = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f'<html><head><meta charset="euc-kr"></head><body><table>{table}</table></body></html>'.encode(
        "cp949"
    )


def corp_codes(*filers):
    entries = "".join(
        f"<list><corp_code>{corp_code}</corp_code><corp_name>{name}</corp_name><stock_code>{code}</stock_code></list>"
        for corp_code, name, code in filers
    )
    return zipped({"CORPCODE.xml": f'<?xml version="1.0" encoding="UTF-8"?><result>{entries}</result>'})


def report_table(rows, receipt="20250314000001", end="2024-12-31", **fields):
    common = {"rcept_no": receipt, "corp_code": "00000011", "stock_code": "000110", "stlm_dt": end}
    common |= {"reprt_code": "11011", **fields}
    return {"status": "000", "list": [common | row for row in rows]}


def dart_document(name, sections, corp_code="00000011"):
    body = "".join(
        f"<SECTION-2><TITLE ATOC='Y'>{title}</TITLE>{text}</SECTION-2>" for title, text in sections.items()
    )
    return (
        f'<?xml version="1.0" encoding="utf-8"?><DOCUMENT><DOCUMENT-NAME ACODE="11011">{name}</DOCUMENT-NAME>'
        f'<COMPANY-NAME AREGCIK="{corp_code}">한빛전자</COMPANY-NAME><BODY>{body}</BODY></DOCUMENT>'
    )


def yahoo_chart(symbol, closes, splits=()):
    """`closes` by epoch second."""
    meta = {
        "symbol": symbol,
        "currency": "USD",
        "exchangeTimezoneName": "America/New_York",
        "dataGranularity": "1d",
        "regularMarketTime": max(closes),
        "regularMarketPrice": closes[max(closes)],
    }
    quote = {column: list(closes.values()) for column in ("open", "high", "low", "close", "volume")}
    events = {"splits": {str(moment): {"date": moment} for moment in splits}}
    return {
        "chart": {
            "result": [
                {"meta": meta, "timestamp": list(closes), "events": events, "indicators": {"quote": [quote]}}
            ]
        }
    }
