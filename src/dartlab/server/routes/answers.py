"""What surrounds an answer: templates, the demo, checking any text, and export."""

from dartlab import __version__
from dartlab.research import demo
from dartlab.research.templates import Template, templates
from dartlab.server.messages import Demo, Health
from dartlab.server.routing import Routes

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
