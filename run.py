"""Set up the workbook in .venv, if that is still to do, and run one of these:

python run.py lab [OPTIONS]    open your own copy of the lessons, in my-workbook/, in JupyterLab
python run.py test [OPTIONS]   run the tests and every notebook; options go to pytest
python run.py build [NN ...]   rebuild the executed notebooks from their .py sources
python run.py site             build the website into site/
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
COMMANDS = {
    "lab": ["ordinal_workbook.launcher", str(ROOT / "my-workbook")],
    "test": ["pytest", "-n", "2"],
    "build": ["authoring.build"],
    "site": ["authoring.site"],
}


def run(*command: object) -> int:
    """Run a command to its end. Ctrl-C reaches it directly, and it may want to ask before it stops."""
    with subprocess.Popen([str(part) for part in command], cwd=ROOT) as process:
        signal.signal(signal.SIGINT, lambda *_: None)
        signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        return process.wait()


def make_venv() -> None:
    if PYTHON.exists() and PYTHON.with_stem("pip").exists():
        return
    print("Making a Python environment in .venv", flush=True)
    start_over = [] if PYTHON.exists() else ["--clear"]  # its Python may have been uninstalled
    if run(sys.executable, "-m", "venv", *start_over, VENV):
        sys.exit("Could not make .venv. On Debian or Ubuntu, run `sudo apt install python3-venv` and try again.")


def install(name: str, *packages: str) -> None:
    """Install packages, unless that was done in this folder since the requirements last changed."""
    stamp = VENV / f"installed-{name}"
    requirements = [(ROOT / file).read_bytes() for file in ("requirements.txt", "pyproject.toml")]
    fingerprint = hashlib.sha256(b"".join([os.fsencode(ROOT), *requirements])).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == fingerprint:
        return
    make_venv()
    print("Installing packages. The first time takes a few minutes.", flush=True)
    if run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *packages):
        sys.exit("The packages did not install; pip's reason is above. Check your connection and run this again.")
    stamp.write_text(fingerprint)


def main(arguments: "list[str]") -> int:  # quoted, so that an old Python gets as far as the message
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(
            f"The workbook needs Python 3.11 or later, and this is {sys.version.split()[0]}. "
            "Install a newer one from python.org, then run this again with it."
        )
    if not arguments or arguments[0] not in COMMANDS:
        print(__doc__)
        return 0 if arguments in (["-h"], ["--help"]) else 2
    command, *options = arguments
    install("workbook", "-r", "requirements.txt")
    if command == "site":
        install("site", "-e", ".[site]")
    return run(PYTHON, "-m", *COMMANDS[command], *options)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
