"""The form, driven through its controls."""

import base64
import html
import io
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import ordinal_workbook as ow
from ordinal_workbook.report import load_analysis, save_analysis
from ordinal_workbook.report.analysis import example
from ordinal_workbook.report.choices import EXAMPLES
from ordinal_workbook.report.form import YourData
from ordinal_workbook.tables.files import options

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # from a report's code, run as a user would

SAMPLE = Path(__file__).parent / "saved_analyses" / "format_1" / "rash.json"
RASHES = "dose,site,rash,n\n" + "".join(
    f"{dose},{site},{rash},{count + site}\n"
    for site in (1, 2, 3)
    for dose, counts in {0: (6, 20, 2, 1), 5: (10, 12, 5, 2), 20: (11, 4, 14, 1)}.items()
    for rash, count in zip(["mild", "none", "severe", "unsure"], counts, strict=True)
)


class User:
    """Touches only the controls that are on the page."""

    def __init__(self, *file):
        self.form = YourData(*file)

    def _shown(self, widget=None):
        widget = widget or self.form.view
        return [widget, *(inner for child in getattr(widget, "children", ()) for inner in self._shown(child))]

    def __contains__(self, key):
        return self.form.controls.widgets.get(key) in self._shown()

    def __getitem__(self, key):
        assert key in self, f"{key} is not on the page"
        return self.form.controls.widgets[key]

    def __setitem__(self, key, value):
        self[key].value = value
        assert "Error" not in self.page

    @property
    def page(self):
        pieces = [widget.value for widget in self._shown() if type(widget).__name__ == "HTML"]
        return html.unescape(" ".join(piece for piece in pieces if piece.startswith("<div")))

    def press(self, *keys):
        for key in keys:
            self[key].click()

    def tick(self, *keys):
        for key in keys:
            self[key] = True

    def paste(self, text):
        self["Table from"] = "pasted cells"
        self["Cells"] = text

    def upload(self, name, content):
        self["Table from"] = "an upload"
        for data in (b"", content):
            message = {
                "name": name,
                "size": len(content),
                "start": 0,
                "data": base64.b64encode(data).decode(),
                "sent": 0,
            }
            self.form.upload.box.value = json.dumps(message)
            if self.form.upload.box.value == "stop":
                return

    def analyse(self):
        self.press("Analyse")
        assert self.form.report, self.page
        return self.form.report

    def refusal(self):
        self.press("Analyse")
        assert self.form.report is None
        assert "Error" not in self.page
        return self.page

    def describe_rashes(self):
        self["Each row holds"] = "an outcome and its count"
        self["Outcome"] = "rash"
        self["Count column"] = "n"
        self.press("Move later")
        self.tick("Predictors: dose", "Predictors: site", "This order is right")
        self["Harmful end"] = "neither"


@pytest.fixture(autouse=True)
def learners_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("ORDINAL_WORKBOOK_ANSWERS")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    """They take most of a report's time, and test_report.py looks at them."""
    for section in ("data_section", "prediction_section"):
        monkeypatch.setattr(f"ordinal_workbook.report.{section}.pictures", lambda *_, **__: [])


@pytest.fixture
def user():
    return User()


@pytest.fixture
def rashes(user):
    user.paste(RASHES)
    user.describe_rashes()
    return user


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_is_ready_to_analyse(user, name):
    user["Example"] = name
    assert user.analyse().model.choices == EXAMPLES[name]


def test_the_form_asks_for_each_thing_that_it_lacks(user):
    user["Table from"] = "pasted cells"
    assert "no table yet" in user.refusal()
    user["Cells"] = RASHES
    assert "Choose the outcome" in user.refusal()
    user["Each row holds"] = "a count for each level"
    assert "Tick the columns" in user.refusal()
    user["Each row holds"] = "an outcome and its count"
    user["Outcome"] = "rash"
    assert "Choose the count column" in user.refusal()
    user["Count column"] = "n"
    assert "no order of their own" in user.refusal()
    user.tick("This order is right", "Predictors: dose")
    user["Dose column"] = "dose"
    assert "which end of the scale is harmful" in user.refusal()


def test_the_order_is_the_users_and_a_new_level_needs_confirming_again(rashes):
    rashes["Level to move"] = "unsure"
    rashes.press(*["Move earlier"] * 4, "Reverse all")
    assert rashes.analyse().model.result.levels == ["severe", "mild", "none", "unsure"]
    rashes["Cells"] = RASHES + "20,1,fatal,1\n"
    assert "severe < mild < none < unsure < fatal" in rashes.refusal()
    rashes["Level to move"] = "mild"
    rashes.press("Move to end")
    assert "severe < none < unsure < fatal < mild" in rashes.page


def test_a_code_among_the_levels_is_questioned_and_a_new_number_takes_its_own_place(user):
    cells = "y\n" + "1\n2\n3\n9\n" * 3
    user.paste(cells)
    user["Outcome"] = "y"
    assert "unevenly spaced" in user.refusal()
    user.tick("Leave out: 9")
    user.press("Reverse all")
    user["Cells"] = cells + "4\n"
    assert user.analyse().model.result.levels == [4, 3, 2, 1]


def test_reversing_keeps_the_same_level_harmful_and_the_same_ones_merged(rashes):
    rashes.tick("Leave out: unsure", "Merge with the previous: mild")
    rashes["Harmful end"] = "the highest: severe"
    rashes.press("Reverse all")
    assert rashes["Harmful end"].value == "the lowest: severe"
    assert "severe < mild or none" in rashes.page


@pytest.mark.parametrize(
    ("control", "value", "code"),
    [
        ("Leave out: unsure", True, "isin(['unsure'])"),
        ("Merge with the previous: severe", True, "'mild or severe'"),
        ("Treat as groups: site", True, "C(site)"),
        ("Take the log: dose", True, "log1p(dose)"),
        ("Slope differs by cut: dose", True, "nonparallel=['dose']"),
        ("Changes the spread: dose", True, "scale='dose'"),
        ("Link", "probit", "link='probit'"),
        ("Model", "continuation ratios", "family='continuation'"),
        ("Cluster column", "site", "cluster='site'"),
        ("Risk difference for", "severe or higher", ".loc['severe']"),
        ("dose: Odds ratio per", "2,5", "'dose': 2.5"),
        ("dose: Call it", "Dose (mg)", "`Dose (mg)`"),
    ],
)
def test_each_control_reaches_the_report_and_the_saved_file_and_can_be_undone(rashes, control, value, code):
    rashes[control] = value
    assert code in rashes.analyse().code
    assert load_analysis("my_analyses/pasted cells (autosaved).json") == rashes.form.analysis
    rashes.press("Undo")
    assert rashes[control].value != value
    assert rashes.form.report is None
    assert "The fit" not in rashes.page


def test_groups_take_the_users_order_and_reference(rashes):
    rashes.tick("Treat as groups: site")
    rashes.press("site: Move later")
    rashes["site: Reference group"] = "3"
    report = rashes.analyse()
    assert report.model.predictors[1].values == [2, 1, 3]
    assert list(report.model.result.coef.index[1:]) == ["C(site)[T.2]", "C(site)[T.1]"]


def test_unticking_a_predictor_rests_its_options_and_ticking_it_brings_them_back(rashes):
    rashes.tick("Changes the spread: dose")
    rashes["Dose column"] = "dose"
    rashes["Predictors: dose"] = False
    assert "dose" not in rashes.analyse().model.formula
    assert "doses" not in rashes.form.report.sections
    rashes["Predictors: dose"] = True
    assert rashes["Changes the spread: dose"].value
    assert rashes["Dose column"].value == "dose"


def test_order_and_limits_outlast_leaving_out_and_merging(rashes):
    rashes.tick("Leave out: unsure")
    rashes["Harmful end"] = "the highest: severe"
    rashes["Dose column"] = "dose"
    rashes["Limit: mild or worse (%)"] = "60"
    code = rashes.analyse().code
    for box in ("Leave out: mild", "Leave out: none", "Merge with the previous: severe"):
        rashes[box] = True
        assert "not in use: the limit on 'mild'" in rashes.page
        rashes[box] = False
        assert rashes.analyse().code == code


def test_a_limit_is_a_percentage_and_a_mistake_is_explained_beside_it(user):
    user["Limit: Nonlive (%)"] = "7,5 %"
    user["Limit: Malformation or worse (%)"] = ""
    user["Extra risk (%)"] = "0.7"
    for nonsense in ("few", "100", "-1"):
        user["Limit: Nonlive (%)"] = nonsense
        code = user.analyse().code
        assert f"'{nonsense}' was not used" in user.page
        assert user["Limit: Nonlive (%)"].value == "7.5"
    assert "safe_dose(fit, {'Nonlive': 0.075})" in code
    assert "benchmark_dose(fit, ['Nonlive'], 0.007)" in code


def test_a_row_total_is_not_offered_as_the_count_but_a_frequency_is(user):
    user.paste("dose,n,well,ill,litters\n0,10,9,1,3\n0,9,6,3,2\n5,10,4,6,4\n5,11,7,4,1\n")
    user["Each row holds"] = "a count for each level"
    user.tick("Columns of counts: ill", "Columns of counts: well", "This order is right", "Each row is a cluster")
    assert "well < ill" in user.page
    assert "n" not in user["Times the row occurred"].options
    assert "was not used" not in user.analyse()._repr_html_()
    user["Times the row occurred"] = "litters"
    assert "fall in 10 clusters" in user.analyse()._repr_html_()


@pytest.mark.parametrize(
    "give", [User.paste, lambda user, text: user.upload("rash.csv", text.encode())], ids=["paste", "upload"]
)
def test_reading_options_and_choices_outlast_a_new_version_of_the_table(user, give):
    cells = RASHES + "-99,1,severe,50\n"
    give(user, cells)
    user.describe_rashes()
    user.tick("Show reading options")
    user["Missing values"] = "dose: -99"
    n = user.analyse().model.result.n
    give(user, "not,a,table\n")
    give(user, cells + "5,1,mild,7\n")
    assert user["Missing values"].value == "dose: -99"
    assert user.analyse().model.result.n == n + 7


def test_a_lost_predictor_is_refused_and_another_table_starts_afresh(rashes):
    rashes["Cells"] = RASHES.replace("site", "centre")
    assert "no column 'site'" in rashes.refusal()
    rashes["Predictors: site"] = False
    assert rashes.analyse().model.formula == "rash ~ dose"
    rashes["Cells"] = "x,y,k\n1,0,2\n2,1,3\n"
    rashes["Outcome"] = "y"
    assert rashes.form.analysis.choices.predictors == []


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        ("dose,y\n1500,é\n2,b\n".encode("cp1252"), "Encoding: cp1252"),
        (b"dose;y\n1,500;a\n2;b\n", "Decimal mark: ."),
        (b"dose,y\nmg,grade\n1500,a\n2,b\n", "Skip rows: 2"),
        (b"dose,y\n1500,a\n2,b\n3,a\n#DIV/0!,b\n", "Missing values: dose: #DIV/0!"),
    ],
)
def test_a_doubtful_file_offers_its_remedy_as_a_button(user, content, remedy):
    user.upload("mine.csv", content)
    if "Predictors: dose" in user:
        assert "role=" not in user.page  # a fault in a column that is not used blocks nothing
        user.tick("Predictors: dose")
        assert "<details open>" in user.page
    assert "pass " not in user.page
    user.press(f"note 0: {remedy}")
    assert "role=" not in user.page
    assert user.form.analysis.source.read()[0].frame.iloc[0, 0] == 1500


def test_reading_options_are_typed_as_their_hints_show(user):
    user.paste("a note\nsite dose\nx mg\n01 2,5\n02 -99\n03 4\nend end\n")
    user.tick("Show reading options")
    user["Separator"] = " "
    user["Header row"] = "two"
    assert "'two' is not a row number" in user.page
    typed = {"Header row": "2", "Skip rows": "3; 7", "Text columns": "site", "Decimal mark": ","}
    for label, text in (typed | {"Missing values": "dose: -99"}).items():
        user[label] = f" {text} "
        assert user[label].value == text
    table, _ = user.form.analysis.source.read()
    assert table.frame.dropna().to_numpy().tolist() == [["01", 2.5], ["03", 4]]


def test_a_sheet_is_asked_for(user):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for sheet in ("first", "second"):
            pd.DataFrame({sheet: [1, 2], "y": [0, 1]}).to_excel(writer, sheet_name=sheet, index=False)
    user.upload("book.xlsx", book.getvalue())
    user.press("note 0: Sheet: second")
    assert "Predictors: second" in user


def test_a_path_is_read_again_at_each_analysis(user, tmp_path):
    user["Table from"] = "a path"
    user["Path"] = "mine.csv"
    assert "Cannot read" in user.page
    (tmp_path / "mine.csv").write_text(RASHES)
    user["Path"] = f'"{tmp_path / "mine.csv"}"'
    user.describe_rashes()
    n = user.analyse().model.result.n
    (tmp_path / "mine.csv").write_text(RASHES + "5,1,mild,7\n")
    assert user.analyse().model.result.n == n + 7


def test_an_upload_past_the_limit_is_refused_and_the_old_table_goes(user, monkeypatch):
    user.upload("rash.csv", RASHES.encode())
    monkeypatch.setattr(options, "MAX_FILE_BYTES", 100)
    user.upload("large.csv", b"x\n" * 100)
    assert "larger than the limit" in user.page
    assert "no table yet" in user.refusal()


def test_a_measurement_is_refused_as_the_outcome(user):
    user["Example"] = "licorice_gargle"
    user["Outcome"] = "preOp_calcBMI"
    assert "like an ID or a measurement" in user.refusal()


def test_names_stay_text_on_the_page(user):
    user.paste(RASHES.replace("dose", "$5 to $9").replace("mild", "<script>").replace("site", "<iframe>"))
    user["Outcome"] = "rash"
    user.tick("This order is right", "Predictors: $5 to $9", "Predictors: <iframe>")
    user.analyse()
    assert user["Predictors: $5 to $9"].description == r"\$5 to \$9"
    page = " ".join(str(getattr(widget, "value", "")) for widget in user._shown() if type(widget).__name__ == "HTML")
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "<iframe" not in page


@pytest.mark.parametrize(("reads_html", "label"), [(False, r"<b>\$5 to \$9"), (True, r"&lt;b&gt;\$5 to \$9")])
def test_a_level_stays_text_in_the_label_of_a_box_or_a_limit(user, monkeypatch, reads_html, label):
    monkeypatch.setattr("ordinal_workbook.report.form.controls.LABELS_ARE_HTML", reads_html)
    user.paste(RASHES.replace("severe", "<b>$5 to $9"))
    user.describe_rashes()
    user["Dose column"] = "dose"
    assert user["Leave out: <b>$5 to $9"].description == label
    assert user["Limit: <b>$5 to $9 (%)"].description == f"{label} (%)"


def test_a_long_list_is_searched_and_keeps_what_is_ticked_in_view(user):
    user.paste(",".join(f"q{number}" for number in range(100)) + "\n" + "1," * 99 + "2\n")
    user.tick("Predictors: q3")
    assert "Predictors: q99" not in user
    user["Predictors: find"] = "Q99"
    user.tick("Predictors: q99")
    assert user["Predictors: q3"].value
    assert "Predictors: q4" not in user


def test_an_unforeseen_error_is_shown_in_place(user, monkeypatch):
    monkeypatch.setattr("ordinal_workbook.report.analysis.Report", lambda *_: 1 / 0)
    user.press("Analyse")
    assert user.form.report is None
    assert "ZeroDivisionError" in user.page


def test_reset_can_be_undone_today_or_tomorrow(rashes):
    mine = rashes.form.analysis
    rashes.press("Reset")
    assert rashes.form.analysis == example("mice")
    tomorrow = User()
    tomorrow["Saved analyses"] = "pasted cells (autosaved)"
    rashes.press("Undo")
    assert rashes.form.analysis == tomorrow.form.analysis == mine
    assert rashes.form.report is None


def test_starting_again_with_the_same_table_saves_over_nothing(rashes):
    mine = rashes.form.analysis
    rashes.press("Reset")
    tomorrow = User()
    tomorrow.paste(RASHES)
    tomorrow["Outcome"] = "site"
    tomorrow["Saved analyses"] = "pasted cells (autosaved)"
    assert tomorrow.form.analysis == mine
    assert "pasted cells 2 (autosaved)" in tomorrow["Saved analyses"].options


def autosaved():
    return [load_analysis(file) for file in Path("my_analyses").glob("* (autosaved).json")]


def test_pasting_another_table_saves_over_nothing_but_a_new_version_keeps_its_file(rashes):
    rashes["Cells"] = ""
    rashes["Cells"] = RASHES + "5,1,mild,7\n"
    mine = rashes.form.analysis
    assert autosaved() == [mine]
    tomorrow = User()
    tomorrow["Cells"] = "dose,pain,k\n1,0,2\n2,1,3\n"
    tomorrow["Outcome"] = "pain"
    assert len(autosaved()) == 2
    assert mine in autosaved()
    assert tomorrow.form.analysis in autosaved()


def test_undoing_the_opening_of_an_analysis_does_not_save_over_it(rashes):
    mine = rashes.form.analysis
    theirs = mine.choose(link="probit")
    save_analysis(theirs, "my_analyses/pasted cells 2 (autosaved).json")
    rashes.press("Analyse")
    rashes["Saved analyses"] = "pasted cells 2 (autosaved)"
    rashes.press("Undo")
    assert mine in autosaved()
    assert theirs in autosaved()


def test_an_example_is_not_saved_over_a_table_of_the_same_name(user):
    user.upload("mice.csv", RASHES.encode())
    user.describe_rashes()
    mine = user.form.analysis
    user.press("Reset")
    User()["Link"] = "probit"
    assert mine in autosaved()


def test_a_column_that_becomes_the_count_stops_being_the_cluster(rashes):
    rashes["Each row holds"] = "one observation"
    rashes["Cluster column"] = "n"
    rashes["Each row holds"] = "an outcome and its count"
    assert rashes["Cluster column"].value == "(none)"
    assert "cluster=" not in rashes.analyse().code


def test_a_count_column_that_the_table_has_lost_can_be_taken_out(user):
    user.paste("well,ill,litters\n9,1,3\n6,3,2\n")
    user["Each row holds"] = "a count for each level"
    user.tick("Columns of counts: well", "Columns of counts: ill", "This order is right")
    user["Times the row occurred"] = "litters"
    user["Cells"] = "well,ill\n9,1\n6,3\n"
    assert "no column 'litters'" in user.refusal()
    user["Times the row occurred"] = "(none)"
    assert user.analyse().model.result.n == 19


def test_a_level_can_be_unticked_after_its_spelling_has_changed(rashes):
    rashes.tick("Leave out: unsure")
    rashes["Cells"] = RASHES.replace("unsure", "Unsure")
    rashes["Leave out: Unsure"] = False
    assert "Unsure" in rashes.analyse().model.result.levels


def test_a_limit_can_be_cleared_after_its_levels_spelling_has_changed(rashes):
    rashes["Dose column"] = "dose"
    rashes["Limit: severe (%)"] = "20"
    rashes["Cells"] = RASHES.replace("severe", "Severe")
    rashes["Limit: Severe (%)"] = ""
    assert rashes.form.analysis.choices.limits == {}


def test_an_analysis_saved_beside_the_notebook_takes_its_table_with_it(user):
    user.upload("rash.csv", RASHES.encode())
    user.describe_rashes()
    n = user.analyse().model.result.n
    save_analysis(user.form.analysis, "rash.json")
    shutil.rmtree("my_analyses")
    assert load_analysis("rash.json").report().model.result.n == n


def test_a_missing_code_that_finds_nothing_is_pointed_out(rashes):
    rashes.tick("Show reading options")
    rashes["Missing values"] = "unsure; dose:20"
    assert "No cell holds 'dose:20'" in rashes.page
    rashes["Missing values"] = "unsure; dose: 20.0"
    assert "No cell holds" not in rashes.page


def test_an_upload_is_kept_and_its_code_runs_as_it_stands(user, tmp_path):
    assert not list(tmp_path.iterdir())  # merely opening the form writes nothing
    user.upload("../rash.csv", RASHES.encode())
    user.describe_rashes()
    user["File name"] = "first"
    user.press("Save analysis")
    coef = user.analyse().model.result.coef
    user.upload("../rash.csv", (RASHES + "0,1,severe,70\n").encode())
    variables = {"print": lambda *_, **__: None}
    exec(User("my_analyses/first.json").form.report.code, variables)
    pd.testing.assert_series_equal(variables["fit"].coef, coef)
    assert [file.name for file in tmp_path.iterdir()] == ["my_analyses"]


def test_the_notebook_never_stores_a_users_data(rashes, monkeypatch):
    shown = []
    monkeypatch.setattr("ordinal_workbook.plots.live.display", lambda bundle, raw: shown.append(bundle))
    tomorrow = User()
    tomorrow.form._ipython_display_()
    assert "severe" in tomorrow.page
    assert len(shown) == 2
    assert "severe" not in str(shown)


@pytest.mark.parametrize(("button", "file"), [("Save report", "mine.html"), ("Save analysis", "my_analyses/mine.json")])
def test_saving_asks_before_it_replaces_a_file(user, button, file):
    Path("my_analyses").mkdir()
    Path(file).write_text("mine")
    user["File name"] = "mine"
    user.press(button)
    assert Path(file).read_text() == "mine"
    user.press("Replace it")
    assert "Concentration" in Path(file).read_text(encoding="utf-8")
    user.press(button)
    user["File name"] = "other"
    assert "Replace it" not in user


def test_a_folder_that_cannot_be_written_is_reported_and_the_form_still_works(user):
    Path("my_analyses").write_text("in the way")
    user["Link"] = "probit"
    assert "is not being saved" in user.page
    assert user.analyse().model.result.link == "probit"


def test_format_1_opens_whole_from_wherever_it_is_moved():
    save_analysis(load_analysis(SAMPLE), "moved/rash.json")
    assert json.loads(Path("moved/rash.json").read_bytes()) == json.loads(SAMPLE.read_bytes())
    shutil.move("moved", "again")
    model = User("again/rash.json").form.report.model
    rows = pd.read_csv(next(SAMPLE.parent.glob("tables/*/*")), sep=";", decimal=",", skiprows=[1], encoding="cp1252")
    rows = rows[(rows["dose"] != -99) & (rows["rash"] != "unsure")].replace({"rash": {"sévère": "moderate"}})
    right = ow.fit("rash ~ dose + C(site)", rows, levels=["none", "mild", "moderate"], weights="n")
    assert model.result.loglik == pytest.approx(right.loglik)
    assert model.result.coef["Dose"] == pytest.approx(right.coef["dose"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda saved: saved.update(version=2), "version 2"),
        (lambda saved: saved.pop("format"), "not a saved analysis"),
        (lambda saved: saved.pop("source"), "“source”"),
        (lambda saved: saved["choices"].update(formula="y ~ x"), "“formula”"),
        (lambda saved: saved["choices"].update(extra=None), "“extra”"),
        (lambda saved: saved["choices"].update(predictors="dose"), "“predictors”"),
        (lambda saved: saved["choices"].update(link="exit()"), "“link”"),
        (lambda saved: saved["choices"].update(units={"dose": "ten"}), "“units”"),
        (lambda saved: saved["source"]["options"].update({"x=exit(), y": 1}), "“x=exit"),
    ],
)
def test_a_faulty_file_is_refused_by_name_and_left_alone(change, message):
    saved = json.loads(SAMPLE.read_bytes())
    change(saved)
    Path("my_analyses").mkdir()
    Path("my_analyses/odd.json").write_text(json.dumps(saved))
    assert message in User().page
    assert json.loads(Path("my_analyses/odd.json").read_text()) == saved


def test_no_name_in_a_saved_file_is_run():
    code = "__import__('pathlib').Path('ran').touch()"
    analysis = load_analysis(SAMPLE)
    for odd in (
        analysis.choose(predictors=[code]),
        analysis.choose(names={"dose": code}),
        replace(analysis, confirmed=[code]),
    ):
        save_analysis(odd, "odd.json", overwrite=True)
        if report := User("odd.json").form.report:
            exec(report.code, {"print": lambda *_, **__: None})
    assert not Path("ran").exists()
