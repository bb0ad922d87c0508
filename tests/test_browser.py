"""The lessons in JupyterLab, driven through Chromium as a learner would."""

import re

import pytest
from playwright.sync_api import expect

from authoring.browser import CHROMIUM, open_lab, slider

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no Chromium or Chrome was found on PATH")

T1 = """def sample_t1(z, y, rng):
    return rng.uniform(np.{}(z[y == 0]), np.{}(z[y == 1]))

check("sample_t1", sample_t1, keep=True)"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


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
    expect(lab.cell("ess, sd =").locator(".jp-OutputArea")).to_contain_text("Monte Carlo error")
    assert lab.page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0


def test_a_saved_lesson_shows_its_pictures_and_answers_questions_before_any_cell_is_run(lab):
    lab.open("00_ordinal_data")
    picture = lab.cell("widgets.LatentPicture").get_by_alt_text("bell curve")
    assert picture.evaluate("image => image.naturalWidth") > 800
    question = lab.cell("which_is_ordinal")
    expect(question.get_by_text("called nominal")).to_be_hidden()
    question.get_by_text("Blood group").click()
    expect(question.get_by_text("called nominal")).to_be_visible()


def test_the_recovery_explorer_follows_keys_and_drags_and_animates(lab):
    lab.open("04_recovery")
    lab.run("import numpy")
    cell = lab.run("widgets.Recovery")
    picture, words = cell.locator(".widget-html img"), cell.locator(".widget-html")
    expect(words).to_contain_text("95% intervals")
    first_picture, first_words = picture.get_attribute("src"), words.inner_text()

    slider(cell, "true β").press("ArrowRight")
    expect(picture).not_to_have_attribute("src", first_picture)
    assert words.inner_text() != first_words

    before_the_drag, handle = words.inner_text(), slider(cell, "true t₂")
    handle.hover()
    lab.page.mouse.down()
    lab.page.mouse.move(handle.bounding_box()["x"] + 40, handle.bounding_box()["y"], steps=4)
    expect(words).not_to_have_text(before_the_drag)  # with the button still down
    lab.page.mouse.up()

    cell.get_by_label("textbook chain").check()
    expect(words).to_contain_text(re.compile(r"Sweep \d{3} of"))
    cell.get_by_role("button", name="Reset").click()
    expect(picture).to_have_attribute("src", first_picture)
    assert cell.locator(".jp-OutputArea-output").evaluate("area => area.scrollWidth <= area.clientWidth")
