"""HTML, and DART's XML, as plain text: a line for each paragraph or table row."""

from collections.abc import Iterator

import lxml.html
from lxml import etree

_BLOCKS = frozenset({"p", "div", "br", "li", "table", "title", "h1", "h2", "h3", "h4", "h5", "h6"})
_UNSEEN = frozenset({"script", "style", "head", "ix:header"})


def parse(text: str) -> lxml.html.HtmlElement:
    """The HTML parser, because filings have bare & and < that stop an XML parser."""
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    return lxml.html.document_fromstring(f"<body>{text}".encode(), parser=parser)


def lines(root: lxml.html.HtmlElement) -> list[str]:
    return [line for written in "".join(_pieces(root)).split("\0") if (line := " ".join(written.split()))]


def _pieces(root: lxml.html.HtmlElement) -> Iterator[str]:
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        if element.tag in _BLOCKS:
            yield "\0"
        if event == "end":
            yield element.tail or "" if element is not root else ""
        elif element.tag in _UNSEEN:
            walker.skip_subtree()
        elif element.tag == "tr":
            walker.skip_subtree()
            cells = [" ".join(lines(cell)) for cell in element]
            yield f"\0{' | '.join(filter(None, cells))}\0"
        else:
            yield element.text or ""
