"""Calling tools as an agent does, on one invented company."""

import re

import pytest

from dartlab.evidence.conversation import Conversation
from dartlab.evidence.journal import Journal
from dartlab.evidence.schema import open_database
from dartlab.tools.dispatch import call_tool
from dartlab.tools.turn import ToolTurn
from tests.support.invented import store_company

PANEL = {"apiRef": "Company.panel", "args": {"stockCode": "900001", "topic": "IS", "period": "2024"}}
QUESTION = "한빛전자 2024년 매출액은?"
RIGHT = "한빛전자의 2024년 매출액은 12.3조 원입니다."
WRONG = "한빛전자의 2024년 매출액은 13.2조 원입니다."


def store_hanbit():
    return store_company(
        {
            "2022": {"revenue": 8_000_000_000_000, "operating_income": 500_000_000_000},
            "2023": {"revenue": 10_000_000_000_000, "operating_income": 900_000_000_000},
            "2024": {"revenue": 12_345_678_900_000, "operating_income": 1_753_086_403_800},
        },
        industry="전자부품 제조업",
    )


class Caller:
    def __init__(self):
        self.journal = Journal(open_database())
        self.turn = ToolTurn(Conversation(self.journal, "talk"), "outcome")

    def __call__(self, tool, **arguments):
        return call_tool(self.turn, tool, arguments)

    def text(self, tool, **arguments):
        reply = self(tool, **arguments)
        assert not reply.is_error, reply.text
        return reply.text

    def error(self, tool, **arguments):
        reply = self(tool, **arguments)
        assert reply.is_error, reply.text
        return reply.text

    def ref_of(self, account, period, code="900001"):
        arguments = {"stockCode": code, "account": account, "period": period}
        return re.search(r"\[(v\d+)\]", self.text("EngineCall", apiRef="Company.value", args=arguments))[1]


@pytest.fixture
def call():
    store_hanbit()
    caller = Caller()
    yield caller
    caller.journal.database.close()
