"""What surrounds an answer: templates, the demo, checking any text, and export."""

from fastapi import Response

from dartlab import __version__
from dartlab.data.accounts import ACCOUNTS
from dartlab.engines.measures import MEASURES
from dartlab.library.verification import Verification, verify
from dartlab.research import demo
from dartlab.research.export import MEDIA_TYPES, format_of, render
from dartlab.research.templates import Template, templates
from dartlab.server.messages import Demo, ExportBody, Health, Name, TextBody
from dartlab.server.routing import MIB, Routes, Service

routes = Routes("/api", "answers")


@routes.get("/health")
async def get_health() -> Health:
    return Health("ok", __version__)


@routes.get("/templates")
def list_templates() -> list[Template]:
    return templates()


@routes.get("/demo")
def get_demo() -> Demo:
    """The questions that the scripted agent can answer."""
    return Demo(demo.RUNTIME_ID, demo.questions())


@routes.get("/names")
def list_names() -> dict[str, Name]:
    """What each account and measure is called, by its id."""
    accounts = {id: Name(account.ko, account.en) for id, account in ACCOUNTS.items()}
    return accounts | {id: Name(measure.ko, measure.en) for id, measure in MEASURES.items()}


@routes.post("/verify")
def verify_text(body: TextBody) -> Verification:
    """Judge every figure in any text against the stored filings."""
    return verify(body.text)


@routes.post("/export", media_types=tuple(MEDIA_TYPES.values()), max_bytes=16 * MIB)
def export_answer(service: Service, body: ExportBody) -> Response:
    """The answer with its verdicts and evidence, as md, html, xlsx or json."""
    extension = format_of(body.format)
    refs = service.journal.outcome_refs(body.result.outcome_id)
    return Response(
        render(extension, body.question, body.result, refs),
        media_type=MEDIA_TYPES[extension],
        headers={"Content-Disposition": f'attachment; filename="dartlab-answer.{extension}"'},
    )
