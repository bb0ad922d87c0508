"""The lessons in JupyterLab, driven through Chromium as a learner would."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from authoring.browser import CHROMIUM, open_lab, slider
from ordinal_workbook.plots.picture import LESSON_WIDTH

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no Chromium or Chrome was found on PATH")

T1 = """def sample_t1(z, y, rng):
    return rng.uniform(np.{}(z[y == 0]), np.{}(z[y == 1]))

check("sample_t1", sample_t1, keep=True)"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture(scope="module")
def scratch(lab):
    """Runs any code in a notebook of its own, and gives its cell."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(f"# {name}") for name in ("first", "second")])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, lab.folder / "notebooks/scratch.ipynb")

    def run(source, cell="first"):
        if "scratch" not in lab.page.title():
            lab.open("scratch")
        return lab.run(f"# {cell}", f"# {cell}\nfrom ordinal_workbook import widgets\n{source}")

    return run


def box(cell, name):
    return cell.locator(".ow-slider", has_text=name).locator("input")


def type_in(cell, name, text):
    box(cell, name).fill(text)
    box(cell, name).press("Enter")


@pytest.mark.slow
def test_an_answer_goes_from_wrong_to_right_and_then_drives_the_next_lesson(lab):
    lab.open("02_full_conditionals")
    lab.run("import numpy")
    cell = lab.run("def sample_t1", T1.format("min", "max"))
    expect(cell).to_contain_text("Min and max are swapped")
    expect(cell.get_by_text("Hint 2")).to_be_hidden()
    cell.get_by_text("Hint 1").click()
    expect(cell.get_by_text("Hint 2")).to_be_visible()
    expect(lab.run("def sample_t1", T1.format("max", "min"))).to_contain_text("Saved in")

    lab.open("03_gibbs_sampler")
    lab.command("notebook:run-all-cells")
    expect(lab.cell("recall(")).to_contain_text("sample_t1: yours")
    expect(lab.cell("recall(")).to_contain_text("sample_t2: the workbook's")
    expect(lab.cell("Monte Carlo error").locator(".jp-OutputArea")).to_contain_text("Monte Carlo error")
    assert lab.page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0


def test_a_saved_lesson_shows_its_pictures_and_answers_questions_before_any_cell_is_run(lab):
    lab.open("00_ordinal_data")
    picture = lab.cell("widgets.LatentPicture").get_by_alt_text("bell curve")
    assert picture.evaluate("image => image.naturalWidth / image.width") >= 2
    question = lab.cell("which_is_ordinal")
    expect(question.get_by_text("called nominal")).to_be_hidden()
    question.get_by_text("Blood group").click()
    expect(question.get_by_text("called nominal")).to_be_visible()


def test_the_recovery_explorer_follows_keys_and_drags_and_animates(lab, scratch):
    cell = scratch("widgets.Recovery()")
    picture, words = cell.locator(".ow-screen img"), cell.locator(".ow-screen")
    expect(words).to_contain_text("95% credible intervals")
    expect(cell.get_by_text("This is a still picture")).to_be_hidden()
    first_picture, first_words = picture.get_attribute("src"), words.inner_text()

    slider(cell, "true β").press("ArrowRight")
    expect(picture).not_to_have_attribute("src", first_picture)
    assert words.inner_text() != first_words

    before_the_drag, handle = words.text_content(), slider(cell, "true t₂")
    handle.hover()
    lab.page.mouse.down()
    lab.page.mouse.move(handle.bounding_box()["x"] + 30, handle.bounding_box()["y"], steps=4)
    expect(words).not_to_have_text(before_the_drag)  # with the button still down
    lab.page.mouse.up()

    cell.get_by_label("textbook chain").check()
    expect(words).to_contain_text(re.compile(r"Sweep [\d,]{3,} of"))
    cell.get_by_role("button", name="Reset").click()
    expect(picture).to_have_attribute("src", first_picture)


def test_the_picture_follows_what_is_typed_or_the_box_snaps_back(scratch):
    cell = scratch("widgets.SimulatedData()")
    type_in(cell, "rows n", "2000")
    expect(cell.locator(".ow-screen")).to_contain_text("Of 2,000 rows")
    for text in ("lots", "1900"):
        type_in(cell, "rows n", text)
        expect(box(cell, "rows n")).to_have_value("2000")

    cell = scratch("widgets.DoseLimits()")
    type_in(cell, "certainty", "95%")
    expect(cell.locator(".ow-screen")).to_contain_text("No dose qualifies")
    type_in(cell, "non-live limit", "2%")
    expect(box(cell, "non-live limit")).to_have_value("2.00%")


def test_a_pushed_cutpoint_never_jumps_back(scratch):
    record = "explorer.controls['t2'].observe(lambda change: visited.append(change.new), 'value')"
    cell = scratch(f"explorer, visited = widgets.LatentPicture(), []\n{record}\nexplorer")
    slider(cell, "t₁").focus()
    for _ in range(36):
        cell.page.keyboard.press("ArrowRight")
    expect(cell.locator(".ow-screen")).to_contain_text("The cutpoints are 2.60 and 2.70")
    expect(box(cell, "t₂")).to_have_value("2.7")
    verdict = scratch("print('in order:', visited == sorted(visited), 'ending at', visited[-1])", "second")
    expect(verdict.locator(".jp-OutputArea")).to_contain_text("in order: True ending at 2.7")


def test_an_explorer_is_a_vector_picture_with_readable_type_in_a_narrow_window(lab, scratch):
    cell = scratch("widgets.Recovery()")
    picture = cell.locator(".ow-screen img")
    lab.page.set_viewport_size({"width": 900, "height": 720})
    try:
        assert picture.get_attribute("src").startswith("data:image/svg+xml")
        assert "data:image/svg+xml" in picture.evaluate("image => getComputedStyle(image).backgroundImage")
        lab.page.wait_for_function("image => image.clientWidth < 700", arg=picture.element_handle())
        assert 15 * picture.bounding_box()["width"] / LESSON_WIDTH >= 11  # its type is 15 pixels at full width
        assert picture.evaluate("image => (area = image.closest('.ow-live')).scrollWidth <= area.clientWidth")
        cell.get_by_role("button", name="Add 20").click()  # it lies where JupyterLab's margin was
        expect(cell.locator(".ow-screen")).to_contain_text(re.compile(r"tally: \d\d cover"))
    finally:
        lab.page.set_viewport_size({"width": 1280, "height": 720})


def test_a_still_figure_has_readable_type_in_a_narrow_window(lab, scratch):
    cell = scratch("from ordinal_workbook import plots\nwith plots.figure('Empty panels.', panels=3): pass")
    picture = cell.locator(".ow-figure img")
    lab.page.set_viewport_size({"width": 900, "height": 720})
    try:
        lab.page.wait_for_function("image => image.clientWidth < 700", arg=picture.element_handle())
        assert 15 * picture.bounding_box()["width"] / int(picture.get_attribute("width")) >= 11
    finally:
        lab.page.set_viewport_size({"width": 1280, "height": 720})


def test_a_notebook_that_was_run_saved_and_reopened_shows_stills_and_no_lost_widgets(lab, scratch):
    scratch("widgets.LatentPicture()").locator(".ow-screen img").wait_for()
    bar = scratch("from ordinal_workbook.progress import progress\ntotal = sum(progress(range(50)))", "second")
    expect(bar.locator(".jp-OutputArea")).to_contain_text("50/50")
    lab.command("docmanager:save")
    lab.open("scratch")
    # The notebook is trusted, so JupyterLab does look for the widget, and fails to find it.
    lost = lab.cell("# first").get_by_text("model not found")
    lost.wait_for(state="attached")
    expect(lost).to_be_hidden()
    expect(lab.cell("# first").get_by_alt_text("bell curve")).to_be_visible()
    expect(lab.cell("# second").locator("progress")).to_have_attribute("value", "50")
    assert "model not found" not in lab.page.locator(".jp-Notebook").inner_text()
