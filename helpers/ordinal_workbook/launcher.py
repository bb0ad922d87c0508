"""The `ordinal-workbook` command: give the learner their own copy of the lessons, and open it in JupyterLab."""

import argparse
import hashlib
import json
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from .course import course_folder
from .tables.limits import MOST_FILE_BYTES

COURSE_FILES = ("notebooks/*.ipynb", "data/*.*", "docs/**/*.*")
RECORD = ".ordinal-workbook.json"  # a fingerprint of each file as it was first copied
NEEDED = ("jupyterlab", "ipykernel", "ipywidgets", "matplotlib")


def lay_out(course: Path, folder: Path) -> list[str]:
    """Copy the course files that `folder` lacks, and name those for which the course now has a newer version.

    A lesson changes as soon as the learner runs it, so it is the version first copied that is compared with the course.
    """
    copied = _read_record(folder / RECORD)
    outdated = []
    for source in sorted(file for pattern in COURSE_FILES for file in course.glob(pattern) if file.is_file()):
        name, content = source.relative_to(course).as_posix(), source.read_bytes()
        if ".ipynb_checkpoints" in name:
            continue
        fingerprint, target = hashlib.sha256(content).hexdigest(), folder / name
        if not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
        if target.is_file() and target.read_bytes() == content:
            copied[name] = fingerprint
        elif copied.get(name) != fingerprint:
            outdated.append(name)
    (folder / RECORD).write_text(json.dumps(copied, indent=1), encoding="utf-8")
    return outdated


def _read_record(file: Path) -> dict[str, str]:
    try:
        return dict(json.loads(file.read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        return {}


def launch(folder: Path, options: list[str]) -> None:
    if missing := [package for package in NEEDED if not find_spec(package)]:
        sys.exit(f'The workbook needs more packages. Run:\n  "{sys.executable}" -m pip install {" ".join(missing)}')
    # Another Python's kernel may also be called "python3". This environment's must be found first.
    for variable, first in {
        "JUPYTER_PATH": Path(sys.prefix, "share", "jupyter"),
        "PATH": Path(sys.executable).parent,
    }.items():
        os.environ[variable] = os.pathsep.join(filter(None, [str(first), os.environ.get(variable)]))
    first_lesson = min(file.name for file in (course_folder() / "notebooks").glob("*.ipynb"))
    defaults = (
        [] if any(option.partition("=")[0] in ("--ip", "--ServerApp.ip") for option in options) else ["--ip=127.0.0.1"]
    )
    if not any("default_url" in option for option in options):
        defaults.append(f"--LabApp.default_url=/lab/tree/notebooks/{first_lesson}")

    from jupyterlab.labapp import LabApp  # slow to import, and it reads the variables above

    # By default a message over 10 MB is dropped in silence, which would leave the form on the table before the upload.
    uploads = {"tornado_settings": {"websocket_max_message_size": 4 * MOST_FILE_BYTES}}
    LabApp.serverapp_config = {**LabApp.serverapp_config, **uploads}
    os.chdir(folder)
    LabApp.launch_instance([*defaults, *options])


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="ordinal-workbook",
        usage="%(prog)s [FOLDER] [--no-launch] [JupyterLab options]",
        description="Copy the lessons and their data into FOLDER (my-workbook unless given) and open the first in "
        "JupyterLab. Files that are already there are never overwritten.",
        epilog="Other options, such as --port=8890 or --no-browser, go to JupyterLab. Put them after FOLDER.",
        allow_abbrev=False,
    )
    parser.add_argument("--no-launch", action="store_true", help="copy the files, and do not start JupyterLab")
    # FOLDER is taken by hand, since argparse would take the 8890 of "--port 8890" for it.
    chosen, options = parser.parse_known_args(arguments)
    default = "." if Path(RECORD).exists() else "my-workbook"
    folder = Path(options.pop(0) if options and not options[0].startswith("-") else default).expanduser().resolve()
    try:
        outdated = lay_out(course_folder(), folder)
    except OSError as error:
        sys.exit(f"Cannot write {error.filename}: {error.strerror}. Name another folder: ordinal-workbook FOLDER")
    print(f"Your workbook is in {folder}", flush=True)
    if outdated:
        print("These files have a newer version. Yours were left as they are:", *outdated, sep="\n  ")
        print("To get one, rename your copy (or delete it) and run this command again.", flush=True)
    if not chosen.no_launch:
        launch(folder, options)


if __name__ == "__main__":
    main()
