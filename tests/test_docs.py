import re
import subprocess
import sys

import pytest

from authoring.build import ROOT, sources

PAGES = [ROOT / "README.md", ROOT / "data" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page):
    script = "\n".join(examples(page)).encode()
    run = subprocess.run([sys.executable, "-X", "utf8", "-"], input=script, cwd=ROOT, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()


@pytest.mark.parametrize("page", PAGES + sources(), ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([\w./-]+\.\w+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).is_file()] == []


@pytest.mark.parametrize("source", sources(), ids=lambda source: source.stem)
def test_the_readme_lists_each_lesson_with_its_minutes(source):
    minutes = re.search(r"\*\*(\d+) minutes\*\*", source.read_text(encoding="utf-8"))[1]
    assert re.search(rf"{source.stem}\.ipynb\).*\| {minutes} \|", (ROOT / "README.md").read_text(encoding="utf-8"))
