import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, build_opener

import pytest

import run
from ordinal_workbook import launcher
from ordinal_workbook.course import course_folder
from ordinal_workbook.launcher import lay_out, main

LESSON = "notebooks/00_first.ipynb"


@pytest.fixture
def course(tmp_path):
    for name in (LESSON, "notebooks/00_first.py", "data/mice.csv"):
        file = tmp_path / "course" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("first version")
    return tmp_path / "course"


@pytest.fixture
def mine(tmp_path):
    return tmp_path / "my lessons"


def test_lessons_and_data_are_copied_without_their_sources(course, mine):
    assert lay_out(course, mine) == []
    assert {file.relative_to(mine).as_posix() for file in mine.glob("*/*")} == {LESSON, "data/mice.csv"}


def test_an_edited_lesson_is_kept_and_is_outdated_only_when_the_course_changes(course, mine):
    lay_out(course, mine)
    (mine / LESSON).write_text("my work")
    assert lay_out(course, mine) == []
    (course / LESSON).write_text("second version")
    assert lay_out(course, mine) == lay_out(course, mine) == [LESSON]
    assert (mine / LESSON).read_text() == "my work"

    (mine / LESSON).rename(mine / "notebooks/mine.ipynb")
    assert lay_out(course, mine) == []
    assert (mine / LESSON).read_text() == "second version"


def test_a_damaged_record_loses_no_work(course, mine):
    lay_out(course, mine)
    (mine / LESSON).write_text("my work")
    (mine / launcher.RECORD).write_text("{")
    assert lay_out(course, mine) == [LESSON]
    assert (mine / LESSON).read_text() == "my work"


def test_the_command_says_how_to_get_a_newer_version(course, mine, monkeypatch, capsys):
    monkeypatch.setattr(launcher, "course_folder", lambda: course)
    main([str(mine), "--no-launch"])
    (course / LESSON).write_text("second version")
    main(["--no-launch", str(mine)])
    assert re.search(f"newer version.*{LESSON}.*rename your copy", capsys.readouterr().out, re.DOTALL)


def test_the_value_of_an_option_is_not_taken_for_the_folder(tmp_path, monkeypatch):
    launches = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(launcher, "launch", lambda *arguments: launches.append(arguments))
    main(["--port", "8890"])
    assert launches == [(tmp_path / "my-workbook", ["--port", "8890"])]


def test_a_folder_that_cannot_be_made_is_explained(mine):
    mine.write_text("a file")
    with pytest.raises(SystemExit, match="Name another folder"):
        main([str(mine), "--no-launch"])


def test_a_missing_package_comes_with_its_command(mine, monkeypatch):
    monkeypatch.setattr(launcher, "find_spec", lambda name: name != "ipywidgets")
    with pytest.raises(SystemExit, match="-m pip install ipywidgets$"):
        main([str(mine)])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def get(url):
    """JupyterLab prints its address a moment before it listens there."""
    for _ in range(300):
        try:
            return build_opener(ProxyHandler({})).open(url, timeout=30)
        except HTTPError:
            raise
        except URLError:
            time.sleep(0.1)
    pytest.fail("JupyterLab never answered")


def test_jupyterlab_opens_at_the_first_lesson_with_a_token_and_this_kernel(tmp_path, mine):
    rival = tmp_path / "other/kernels/python3/kernel.json"
    rival.parent.mkdir(parents=True)
    rival.write_text(json.dumps({"argv": ["elsewhere"], "display_name": "Rival", "language": "python"}))
    own_folders = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    environment = os.environ | own_folders | {"JUPYTER_PATH": str(tmp_path / "other")}
    command = [
        sys.executable,
        "-m",
        "ordinal_workbook.launcher",
        mine,
        "--no-browser",
        "--allow-root",
        f"--port={free_port()}",
    ]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            links = (re.search(r"(http://127\.0\.0\.1:\d+)(\S*)\?token=(\w+)", line) for line in server.stderr)
            address, page, token = next(filter(None, links)).groups()
            first = min((course_folder() / "notebooks").glob("*.ipynb")).name
            assert page == f"/lab/tree/notebooks/{first}"
            assert json.load(get(f"{address}/api/contents/notebooks/{first}?token={token}"))["type"] == "notebook"
            assert json.load(get(f"{address}/api/kernelspecs/python3?token={token}"))["spec"]["display_name"] != "Rival"
            with pytest.raises(HTTPError, match="403"):
                get(f"{address}/api/contents")
        finally:
            server.terminate()


def test_run_installs_again_only_when_the_requirements_change(tmp_path, monkeypatch):
    for name in ("requirements.txt", "pyproject.toml"):
        shutil.copy(run.ROOT / name, tmp_path)
    commands = []
    monkeypatch.setattr(run, "ROOT", tmp_path)
    monkeypatch.setattr(run, "VENV", tmp_path)
    monkeypatch.setattr(run, "PYTHON", tmp_path / "pyproject.toml")
    monkeypatch.setattr(run, "make_venv", lambda: None)
    monkeypatch.setattr(run, "run", lambda python, flag, *command: commands.append(command))
    run.main(["test"])
    run.main(["test", "-k", "wide"])
    (tmp_path / "requirements.txt").write_text("numpy")
    run.main(["build"])
    assert [command[0] for command in commands] == ["pip", "pytest", "pytest", "pip", "authoring.build"]
    assert commands[2][-2:] == ("-k", "wide")


def test_run_explains_an_old_python(monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 10, 13))
    with pytest.raises(SystemExit, match="needs Python 3.11"):
        run.main(["lab"])
