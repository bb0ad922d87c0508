import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

site = pytest.importorskip("authoring.site", reason="`python run.py site` installs what the website needs")

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")  # from within the theme

SOLUTION = "<details><summary>Solution</summary>\n\nUse $x^2$:\n\n```python\nx**2\n```\n\n</details>"


@pytest.fixture
def project(tmp_path):
    for folder in ("notebooks", "docs"):
        (tmp_path / folder).mkdir()
    (tmp_path / "README.md").write_text("# Home\n\n[Start](notebooks/00_first.ipynb)")
    (tmp_path / "docs/terms.md").write_text("# Terms\n\nA cutpoint.")
    verdict = new_output("display_data", {"text/markdown": SOLUTION, "text/plain": "a verdict"})
    cells = [new_markdown_cell("# First\n\n[Terms](../docs/terms.md)"), new_code_cell("1 / 0", outputs=[verdict])]
    metadata = {"language_info": {"name": "python"}}
    nbformat.write(new_notebook(cells=cells, metadata=metadata), tmp_path / "notebooks/00_first.ipynb")
    return tmp_path


def test_pages_link_up_and_keep_solutions_folded_with_local_maths(project):
    assert site.build(project, project / "site")
    lesson = (project / "site/notebooks/00_first.html").read_text(encoding="utf-8")
    assert 'href="../docs/terms.html"><span' in lesson
    assert r"\(x^2\)" in lesson.partition("<details><summary>Solution")[2].partition("</details>")[0]
    assert 'src="../_static/mathjax/' in lesson
    assert "cutpoint" in (project / "site/searchindex.js").read_text(encoding="utf-8")


def test_a_broken_link_stops_the_build(project):
    (project / "docs/terms.md").unlink()
    assert not site.build(project, project / "site")
