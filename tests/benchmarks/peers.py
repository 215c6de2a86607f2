"""The products that DartLab is measured against, in an environment of their own outside the checkout."""

import shutil
import subprocess
from pathlib import Path

import platformdirs

# PyPI's `dartlab` is a different project with the same name.
REQUIREMENTS = ("dartlab==0.12.0", "claude-agent-sdk")


def install_peers(folder, python):
    """Return the environment's folder. Only wheels are installed, so none of a peer's code runs here."""
    folder = Path(folder or platformdirs.user_cache_path("dartlab-benchmarks") / "peers").absolute()
    stamp = folder / "installed.txt"
    if stamp.exists() and stamp.read_text().split() == list(REQUIREMENTS):
        return folder
    uv = shutil.which("uv")
    if not uv:
        raise SystemExit("The peers are installed with uv, which is not on PATH.")
    print(f"Installing {' and '.join(REQUIREMENTS)} in {folder}", flush=True)
    for arguments in (
        ["venv", "--no-project", "--no-python-downloads", "--allow-existing", "--python", python, folder],
        ["pip", "install", "--no-build", "--compile-bytecode", "--python", folder, *REQUIREMENTS],
    ):
        if subprocess.run([uv, "--quiet", *arguments], cwd=Path.home()).returncode:
            raise SystemExit(
                "The peers could not be installed. They need Python 3.12: name one with --python."
            )
    stamp.write_text("\n".join(REQUIREMENTS))
    return folder
