import pytest

from dartlab.research import demo
from dartlab.research.result import AskRequest
from dartlab.research.service import ResearchService
from tests.support.command import dartlab


def test_the_demo_verifies_one_answer_catches_another_and_keeps_out_of_the_store(home):
    done = dartlab("demo")
    assert done.returncode == 0, done.stderr
    assert [line for line in done.stdout.splitlines() if line.startswith("Badge")] == [
        *("Badge: verified", "Badge: unverified")
    ]
    assert all(word in done.stdout for word in ("scripted", "invented", "dartlab setup"))
    assert "3,186억 원: contradicted" in done.stderr
    assert not (home / "data").exists()
    assert dartlab("show", "한빛전자").returncode == 1


@pytest.mark.anyio
async def test_every_sample_question_ends_as_it_should_in_one_conversation():
    badges, session_id = [], None
    async with ResearchService() as service:
        for question in (*demo.questions(), "Anything else?"):
            result = await service.ask(AskRequest(question, runtime_id="demo", session_id=session_id))
            badges.append(result.quality.status)
            session_id = result.session_id
    assert badges == ["verified", "unverified", "verified", "unverified", "unverified"]
