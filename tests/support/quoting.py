"""A report as the model reads it, with the refs that it would be given."""

from contextlib import contextmanager

from dartlab.evidence.conversation import Recorder
from dartlab.evidence.journal import decode_ref
from dartlab.tools.render import render


class Evidence:
    """Records refs as a conversation does, without a journal."""

    def __init__(self):
        self.recorder = Recorder("EngineCall", "call-1", {}, {})

    @contextmanager
    def recording(self):
        yield self.recorder

    @property
    def refs(self):
        return [decode_ref(body) for body in self.recorder.bodies.values()]

    def read(self, report, page=1):
        return render(report, self, page)

    def add(self, *facts):
        """Gives the facts' refs."""
        return [self.recorder.value(fact) for fact in facts]
