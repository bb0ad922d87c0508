"""The form in JupyterLab: a user's work outlasts each thing that a user does to it."""

import pytest
from playwright.sync_api import expect

import ordinal_workbook as ow
from authoring.browser import CHROMIUM, open_lab

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no Chromium or Chrome is installed")

LEVELS = ["none", "légère", "<b>$severe$</b>"]
ORDER = " < ".join(LEVELS)
PRICE = "from $1 to $9"
COUNTS = {"0": (6, 20, 2), "2,5": (10, 12, 5), "10": (11, 4, 14), "-99": (1, 1, 8)}
CELLS = f"{PRICE};rash\n" + "".join(
    f"{price};{rash}\n" * count
    for price, counts in COUNTS.items()
    for rash, count in zip([LEVELS[1], LEVELS[0], LEVELS[2]], counts, strict=True)
)
ONE_MORE = "10;none\n"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


def show_form(lab):
    lab.open("12_your_data")
    return lab.run("widgets.YourData()", "from ordinal_workbook import widgets\nwidgets.YourData()").locator(".ow-form")


def press(form, name):
    form.get_by_role("button", name=name, exact=True).first.press("Space")


def type_in(form, label, text):
    form.get_by_label(label).fill(text)
    form.get_by_label(label).press("Enter")


def choose(form, label, option):
    form.get_by_label(label, exact=True).select_option(label=option)


def expect_report(form, observations):
    press(form, "Analyse")
    expect(form).to_contain_text(f"{observations} observations from")
    expect(form).to_contain_text(f"lowest first: {ORDER}.")


@pytest.fixture(scope="module")
def form(lab, tmp_path_factory):
    """An uploaded table, analysed with -99 as missing. Each test leaves these choices as it found them."""
    file = tmp_path_factory.mktemp("files") / "rashes.csv"
    file.write_text(CELLS, encoding="cp1252")
    form = show_form(lab)
    expect(form).to_contain_text("1,435 observations")
    choose(form, "Table from", "an upload")
    form.get_by_label("Choose a file").set_input_files(file)
    expect(form.get_by_role("alert")).to_contain_text("not utf-8")
    press(form, "Encoding: cp1252")
    choose(form, "Outcome", "rash")
    press(form, "Move later")
    expect(form).to_contain_text(ORDER)
    form.get_by_label("This order is right").press("Space")
    choose(form, "Harmful end", f"the highest: {LEVELS[2]}")
    form.get_by_role("checkbox", name=PRICE).first.press("Space")
    type_in(form, "Missing values", "-99")
    choose(form, "Dose column", PRICE)
    type_in(form, "légère or worse (%)", "60")
    expect_report(form, 84)
    return form


def upload(form, file, text):
    file.write_text(text, encoding="cp1252")
    choose(form, "Table from", "an upload")
    form.get_by_label("Choose a file").set_input_files(file)
    expect(form).to_contain_text(f"{file.name}: {len(text.splitlines()) - 1:,} rows")


def test_missing_values_outlast_another_upload_and_an_edit_of_pasted_cells(form, tmp_path):
    upload(form, tmp_path / "rashes.csv", CELLS + ONE_MORE)
    expect_report(form, 85)
    choose(form, "Table from", "pasted cells")
    form.get_by_label("Cells").fill(CELLS)
    expect(form).to_contain_text("pasted cells: 94 rows")
    form.get_by_label("Cells").press("Control+End")
    form.get_by_label("Cells").press_sequentially(ONE_MORE * 2)
    expect(form).to_contain_text("pasted cells: 96 rows")
    expect(form.get_by_label("Missing values")).to_have_value("-99")
    expect_report(form, 86)


def test_a_file_given_by_its_path_is_read_again(form, tmp_path):
    (file := tmp_path / "trial.csv").write_text(CELLS, encoding="cp1252")
    choose(form, "Table from", "a path")
    type_in(form, "Path", str(file))
    expect_report(form, 84)
    file.write_text(CELLS + ONE_MORE * 3, encoding="cp1252")
    expect_report(form, 87)


def test_order_and_limits_outlast_leaving_out_and_merging(form):
    leave_out = form.locator(".ow-ticks", has_text="Leave out").get_by_role("checkbox", name="none")
    merge = form.locator(".ow-ticks", has_text="Merge with").get_by_role("checkbox", name="légère")
    for box in (leave_out, merge):
        box.press("Space")
        expect(form).to_contain_text("Kept, but not in use")
        box.press("Space")
        expect(form.get_by_label("légère or worse (%)")).to_have_value("60")
        expect(form).to_contain_text(ORDER)
        expect(form.get_by_label("This order is right")).to_be_checked()


def test_an_upload_over_the_servers_limit_of_10_mb_arrives_whole(form, tmp_path):
    header, *rows = CELLS.splitlines()
    text = f"{header};remark\n" + "".join(f"{row};{'a' * 120_000}\n" for row in rows)
    assert len(text) > 10 * 2**20
    upload(form, tmp_path / "large.csv", text)
    expect_report(form, 84)


def test_reset_has_a_way_back(form):
    press(form, "Reset")
    expect(form).to_contain_text("1,435 observations")
    press(form, "Undo")
    expect(form.get_by_label("Missing values")).to_have_value("-99")
    expect(form).to_contain_text(ORDER)


def test_a_new_page_and_kernel_bring_back_the_analysis_and_its_report_can_be_saved(lab, form, tmp_path):
    upload(form, file := tmp_path / "rashes.csv", CELLS)
    table = ow.read_table(file, encoding="cp1252", missing=[-99]).dropna()
    aic = f"AIC {ow.fit(f'rash ~ `{PRICE}`', table, levels=LEVELS).aic:.2f}"
    file.unlink()
    form = show_form(lab)
    expect(form).to_contain_text(aic)
    expect(form.get_by_label("légère or worse (%)")).to_have_value("60")
    expect(form.locator("mjx-container")).to_have_count(0)
    assert form.evaluate("form => form.scrollWidth <= form.clientWidth")

    press(form, "Save report")
    expect(form).to_contain_text("Saved report.html")
    page = lab.page.context.browser.new_page()
    page.goto((lab.folder / "notebooks" / "report.html").as_uri())
    expect(page.locator("body")).to_contain_text(ORDER)
    expect(page.locator("body")).to_contain_text(aic)
    assert page.evaluate("[...document.images].map(image => image.width)") == [680, 680]
