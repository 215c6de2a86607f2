"""Runs `dartlab`, noting all that its driver is told: `python recording_tap.py NOTES ARGUMENT...`."""

import json
import sys
from pathlib import Path

from dartlab.cli.main import main
from dartlab.runtime import launch
from dartlab.runtime.drivers.contract import Send

NOTES = Path(sys.argv.pop(1))
make_driver = launch.make_driver


def note(**entry):
    with NOTES.open("a", encoding="utf-8") as notes:
        print(json.dumps(entry), file=notes)


class Tap:
    def __init__(self, setup):
        self._driver = make_driver(setup)
        note(
            setup={"native_id": setup.native_id, "resuming": setup.resuming, "tools": setup.tools.tool_names}
        )

    def __getattr__(self, step):
        def noted(*arguments):
            note(**{"agent": arguments[0]} if step == "receive" else {"do": step})
            outputs = getattr(self._driver, step)(*arguments)
            for frame in (output.frame for output in outputs if isinstance(output, Send)):
                note(dartlab=frame)
            return outputs

        return noted


launch.make_driver = Tap
main()
