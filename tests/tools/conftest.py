from tests.support.real_store import real_store  # noqa: F401
from tests.support.tool_calls import call  # noqa: F401
