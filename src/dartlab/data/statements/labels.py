"""Reducing the many spellings of a filed Korean label to one."""

import re
import unicodedata
from functools import lru_cache

_NUMBERING = re.compile(
    r"^\s*(?:[IVXl]+(?:[.)\s]+|(?=[가-힣]))|\(?\d{1,2}[.)]|\(?[가나다라마바사아자차][.)]|[-*·.])+"
)
_NOTE = re.compile(
    r"[(<\[](?:주석?|note|단위)[^)>\]]*[)>\]]|주석[\d,]+$|\(\*\d*\)|\(원(?:/주)?\)", re.IGNORECASE
)
# "(손실)", "(감소)": the other reading of a line whose sign can go either way.
_OTHER_SIGN = re.compile(
    r"\((?:[가-힣]*(?:손실|이익|손익)|수익|감소|증가|환입|효익|환급액?|결손금|유출|합계)\)"
)
_THIS_TERM = re.compile(r"[당분반전]\([당분반전][,/분반]*기?\)기|당?[1-4]?[분반]기|\([당분반]기?\)")
_SPELLINGS = (
    (re.compile(r"(계속|중단)사업"), r"\1영업"),
    (re.compile(r"기본(?:주당순?이익)?(?:및|[/,·ᆞ]|\()?희석\)?"), "기본및희석"),
    (re.compile(r"주당(?:당?기)?순이익"), "주당이익"),
    (re.compile(r"^보통주(?=.*주당)|(?<=주당이익)[-(]보통주\)?$|[.:]+$"), ""),
)
_PROFIT_WORD = re.compile(r"(순|영업|총|포괄|주당|차감전|당기|사업|세전)(?:손실|손익)")


@lru_cache(maxsize=65536)
def plain_label(label: str) -> str:
    """The label as it reads, without indentation or numbering."""
    text = unicodedata.normalize("NFKC", label).strip()
    return _NUMBERING.sub("", text).strip() or text


@lru_cache(maxsize=65536)
def normalise_label(label: str) -> str:
    """`Ⅴ. 연결분기순손실 (주25)` and `당기순이익(손실)` both become `당기순이익`."""
    text = _NOTE.sub("", "".join(plain_label(label).split()))
    text = _THIS_TERM.sub("당기", _OTHER_SIGN.sub("", text).replace("연결", ""))
    text = _PROFIT_WORD.sub(r"\1이익", text).replace("당기당기", "당기")
    for spelling, usual in _SPELLINGS:
        text = spelling.sub(usual, text)
    return text.casefold()
