import datetime
import html
import io

import pandas as pd
import pytest

from ordinal_workbook.report.choices import EXAMPLES
from ordinal_workbook.widgets import YourData
from ordinal_workbook.widgets.your_data.fields import Ticks

RASHES = "dose,site,rash,n\n" + "".join(
    f"{dose},{site},{rash},{count + site}\n"
    for site in (1, 2, 3)
    for dose, counts in {0: (6, 20, 2, 1), 5: (10, 12, 5, 2), 20: (11, 4, 14, 1)}.items()
    for rash, count in zip(["mild", "none", "severe", "unsure"], counts, strict=True)
)


@pytest.fixture
def form():
    return YourData()


def paste(form, text):
    form.source.kind.value = "paste"
    form.source.places["paste"].value = text


def upload(form, name, content):
    form.source.kind.value = "upload"
    file = {"name": name, "type": "", "size": len(content), "content": memoryview(content)}
    form.source.places["upload"].value = [file | {"last_modified": datetime.datetime.now(datetime.UTC)}]


def tick(ticks, *options):
    for option in options:
        ticks.boxes[option].value = True


def analysed(form):
    form.analyse_button.click()
    assert form.report, form.screen.value
    return form.report


def refusal(form):
    form.analyse_button.click()
    assert form.report is None
    assert "Error" not in form.screen.value
    return html.unescape(form.screen.value)


@pytest.fixture
def rashes(form):
    paste(form, RASHES)
    form.outcome.layout.value = "counted"
    form.outcome.outcome.value, form.outcome.count.value = "rash", "n"
    form.outcome.levels.buttons["Move later"].click()
    tick(form.model.fields["predictors"], "dose", "site")
    form.outcome.confirmed.value = True
    return form


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_fills_in_the_form(form, name):
    form.source.places["example"].value = name
    chosen = vars(analysed(form).analysis.choices)
    assert chosen == {
        key: list(value) if isinstance(value, tuple | range) else value for key, value in vars(EXAMPLES[name]).items()
    }


def test_the_form_asks_for_each_thing_that_it_lacks(form):
    form.source.kind.value = "paste"
    assert "no table yet" in refusal(form)
    paste(form, RASHES)
    assert "Choose the outcome" in refusal(form)
    form.outcome.layout.value = "wide"
    assert "Tick the columns" in refusal(form)
    form.outcome.layout.value, form.outcome.outcome.value = "counted", "rash"
    assert "Choose the count column" in refusal(form)
    form.outcome.count.value = "n"
    assert "no order of their own" in refusal(form)


def test_the_order_is_the_users_and_a_new_level_needs_confirming_again(rashes):
    order = rashes.outcome.levels
    assert order.value == ["none", "mild", "severe", "unsure"]
    order.menu.value = "unsure"
    for _ in range(4):
        order.buttons["Move earlier"].click()
    order.buttons["Reverse all"].click()
    assert analysed(rashes).analysis.result.levels == ["severe", "mild", "none", "unsure"]
    paste(rashes, RASHES + "20,1,fatal,1\n")
    assert "no order of their own" in refusal(rashes)


@pytest.mark.parametrize(
    ("move", "code"),
    [
        (lambda form: tick(form.outcome.left_out, "unsure"), "isin(['unsure'])"),
        (lambda form: tick(form.outcome.merged, "severe"), "'mild or severe'"),
        (lambda form: tick(form.model.fields["groups"], "site"), "C(site)"),
        (lambda form: tick(form.model.fields["logged"], "dose", "site"), "log1p(dose) + log(site)"),
        (lambda form: tick(form.model.fields["nonparallel"], "dose"), "nonparallel=['dose']"),
        (lambda form: tick(form.model.fields["scale"], "dose"), "scale='dose'"),
        (lambda form: form.model.fields["link"].set_trait("value", "probit"), "link='probit'"),
        (lambda form: form.model.fields["family"].set_trait("value", "continuation"), "family='continuation'"),
        (lambda form: form.model.fields["cluster"].set_trait("value", "site"), "cluster='site'"),
        (lambda form: form.source.options["skip_rows"].set_trait("value", "2, 3"), "skip_rows=[2, 3]"),
    ],
)
def test_each_control_takes_down_the_old_result_and_reaches_the_new(rashes, move, code):
    assert code not in analysed(rashes).code
    move(rashes)
    assert rashes.report is None
    assert "<img" not in rashes.screen.value
    rashes.outcome.confirmed.value = True
    assert code in analysed(rashes).code


def test_unticking_a_predictor_takes_its_options_with_it(rashes):
    tick(rashes.model.fields["scale"], "dose")
    rashes.doses.dose.value = "dose"
    rashes.model.fields["predictors"].boxes["dose"].value = False
    report = analysed(rashes)
    assert report.analysis.formula == "rash ~ site"
    assert "doses" not in report.sections


def test_doses_follow_the_limits(form):
    form.doses.limits["Nonlive"].value = "7,5 %"
    assert form.report is None
    form.doses.limits["Malformation"].value, form.doses.extra_risk.value = "", "0.7"
    code = analysed(form).code
    assert "safe_dose(fit, {'Nonlive': 0.075})" in code
    assert "benchmark_dose(fit, 'Nonlive', 0.007)" in code
    for nonsense in ("few", "100", "-1"):
        form.doses.limits["Nonlive"].value = nonsense
        assert "between 0 and 100" in refusal(form)


def test_rows_of_counts_can_be_repeated_and_clustered(form):
    paste(form, "dose,well,ill,litters\n0,9,1,3\n0,6,3,2\n5,4,6,4\n5,7,4,1\n")
    form.outcome.layout.value = "wide"
    tick(form.outcome.level_columns, "ill", "well")
    form.outcome.count.value, form.outcome.confirmed.value = "litters", True
    form.model.fields["rows_are_clusters"].value = True
    assert "fall in 10 clusters" in analysed(form)._repr_html_()


@pytest.mark.parametrize(
    ("content", "option", "value"),
    [
        ("dosé,y\n1500,a\n2,b\n".encode("cp1252"), "encoding", "cp1252"),
        (b"dose;y\n1,500;a\n2;b\n", "decimal", "."),
        (b"dose,y\n1500,a\n2,b\n3,a\n#DIV/0!,b\n", "missing", "#DIV/0!; -99"),
    ],
)
def test_a_file_that_needs_an_option_asks_for_it(form, content, option, value):
    upload(form, "mine.csv", content)
    assert f"{option}=" in form.source.status.value
    assert form.source.show_options.value
    form.source.options[option].value = value
    assert form.source.source.table.iloc[0, 0] == 1500
    upload(form, "next.csv", b"a,b\n1,2\n")
    assert form.source.options[option].value == ""


def test_a_sheet_is_asked_for(form):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for sheet in ("first", "second"):
            pd.DataFrame({sheet: [1, 2], "y": [0, 1]}).to_excel(writer, sheet_name=sheet, index=False)
    upload(form, "book.xlsx", book.getvalue())
    assert form.source.show_options.value
    form.source.options["sheet"].value = "second"
    assert form.model.fields["predictors"].options == ["second", "y"]


def test_a_path_is_read_with_the_remaining_options(form, tmp_path):
    form.source.kind.value = "path"
    form.source.places["path"].value = str(tmp_path / "absent.txt")
    assert "Cannot read" in form.source.status.value
    (tmp_path / "mine.txt").write_text("my trial\nsite y\n1 0\n2 1\n")
    form.source.places["path"].value = f'"{tmp_path / "mine.txt"}"'
    form.source.options["header_row"].value = "two"
    assert "not a row number" in form.source.status.value
    for option, value in {"header_row": "2", "separator": " ", "text": "site"}.items():
        form.source.options[option].value = value
    assert form.source.source.table.to_dict("list") == {"site": ["1", "2"], "y": [0, 1]}


def test_a_measurement_is_refused_as_the_outcome(form):
    form.source.places["example"].value = "licorice_gargle"
    form.outcome.outcome.value = "preOp_calcBMI"
    assert "like an ID or a measurement" in refusal(form)


def test_names_stay_text_on_the_page(form):
    paste(form, RASHES.replace("dose", "$5 to $9").replace("mild", "<script>").replace("site", "<iframe>"))
    form.outcome.outcome.value, form.outcome.confirmed.value = "rash", True
    predictors = form.model.fields["predictors"]
    tick(predictors, "$5 to $9", "<iframe>")
    analysed(form)
    assert predictors.boxes["$5 to $9"].description == r"\$5 to \$9"
    for page in (form.screen.value, form.source.status.value):
        assert "&lt;script&gt;" in page
        assert "<script" not in page
        assert "<iframe" not in page


def test_a_long_list_is_searched_and_keeps_what_is_ticked_in_view():
    ticks = Ticks("Predictors")
    ticks.offer([f"q{number}" for number in range(2000)])
    tick(ticks, "q3")
    ticks.search.value = "Q1999"
    tick(ticks, "q1999")
    assert list(ticks.boxes) == ticks.value == ["q3", "q1999"]


def test_an_unforeseen_error_is_shown_in_place(form, monkeypatch):
    monkeypatch.setattr("ordinal_workbook.widgets.your_data.form.Report", lambda *_: 1 / 0)
    form.analyse_button.click()
    assert form.report is None
    assert "ZeroDivisionError" in form.screen.value


def test_reset_restores_the_opening_page(form):
    opening = form.screen.value
    form.model.fields["link"].value, form.doses.extra_risk.value = "probit", "5"
    form.reset_button.click()
    assert form.screen.value == opening
    paste(form, RASHES)
    form.reset_button.click()
    assert form.screen.value == opening


def test_saving_asks_before_it_replaces_a_file(form, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file, saving = tmp_path / "mine.html", form.saving
    file.write_text("mine")
    saving.name.value = "mine"
    saving.save.click()
    assert file.read_text() == "mine"
    assert saving.replace.layout.display is None
    saving.replace.click()
    assert "Does the model fit?" in file.read_text(encoding="utf-8")
    saving.save.click()
    saving.name.value = "absent/mine"
    assert saving.replace.layout.display == "none"
    saving.save.click()
    assert "Cannot write" in saving.status.value
