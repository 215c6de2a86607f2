"""The demo: a scripted agent and three invented companies, in a store of their own."""

import sys
from pathlib import Path

from dartlab.base.home import home
from dartlab.runtime.manifest import Manifest

RUNTIME_ID = "demo"


def manifest() -> Manifest:
    return Manifest(
        runtime_id=RUNTIME_ID,
        display_name="The scripted demo agent",
        driver="acp",
        executable_candidates=(sys.executable,),
        # As a file, so that it starts without importing this package.
        launch_args=("-I", str(Path(__file__).with_name("agent.py"))),
    )


def data_folder() -> Path:
    return home() / "demo"


def prepare_data() -> None:
    from dartlab.research.demo.companies import store_companies

    store_companies(data_folder())


def questions() -> list[str]:
    from dartlab.research.demo.agent import SCENES

    return [scene.question for scene in SCENES]
