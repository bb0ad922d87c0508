import pytest
from playwright.sync_api import expect

import ordinal_workbook as ow
from authoring.browser import CHROMIUM, open_lab

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no Chromium or Chrome is installed")

LEVELS = ["none", "légère", "<b>severe</b>"]
PRICE = "from $1 to $9"
COUNTS = {"0": (6, 20, 2), "2,5": (10, 12, 5), "10": (11, 4, 14)}
FILE = f"{PRICE};rash\n" + "".join(
    f"{price};{rash}\n" * count
    for price, counts in COUNTS.items()
    for rash, count in zip([LEVELS[1], LEVELS[0], LEVELS[2]], counts, strict=True)
)


def upload(form, file):
    with form.page.expect_file_chooser() as chooser:
        form.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(file)


def test_an_uploaded_file_becomes_a_saved_report(tmp_path):
    file = tmp_path / "rashes.csv"
    file.write_text(FILE, encoding="cp1252")
    large = tmp_path / "over_10_MB.csv"
    large.write_text("remark,grade\n" + f"{'a' * 100},1\n{'b' * 100},2\n" * 60_000)
    right = ow.fit(f"rash ~ `{PRICE}`", ow.read_table(file, encoding="cp1252"), levels=LEVELS)
    with open_lab(tmp_path) as lab:
        lab.open("12_your_data")
        lab.run("import pandas")
        form = lab.run("widgets.YourData()").locator(".ow-form")
        expect(form).to_contain_text("1,435 observations")

        form.get_by_label("Table from").select_option(index=1)
        upload(form, large)
        expect(form).to_contain_text("120,000 rows")
        upload(form, file)
        expect(form.get_by_role("alert")).to_contain_text("not utf-8")
        expect(form).not_to_contain_text("1,435 observations")
        form.get_by_label("Encoding").fill("cp1252")
        form.get_by_label("Encoding").press("Enter")

        form.get_by_label("Outcome", exact=True).select_option(label="rash")
        form.get_by_role("button", name="Move later").press("Space")
        expect(form).to_contain_text(" < ".join(LEVELS))
        form.get_by_label("This order is right").press("Space")
        form.get_by_role("checkbox", name=PRICE).first.press("Space")
        expect(form.get_by_text("Take the log")).to_be_visible()
        form.get_by_role("button", name="Analyse").press("Space")
        expect(form).to_contain_text(f"AIC {right.aic:.2f}")
        expect(form.locator("mjx-container")).to_have_count(0)
        assert form.evaluate("form => form.scrollWidth <= form.clientWidth")

        form.get_by_role("button", name="Save report").click()
        expect(form).to_contain_text("Saved report.html")
        lab.page.goto((lab.folder / "notebooks" / "report.html").as_uri())
        expect(lab.page.locator("body")).to_contain_text(" < ".join(LEVELS))
        expect(lab.page.locator("body")).to_contain_text(f"AIC {right.aic:.2f}")
        assert lab.page.evaluate("[...document.images].map(image => image.naturalWidth)") == [680, 680]
