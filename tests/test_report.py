import base64
import html
import io
import re
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image

import ordinal_workbook as ow
from ordinal_workbook.inference.display import figures
from ordinal_workbook.plots.predictors import level_legend
from ordinal_workbook.report import Choices, Report, from_example, from_paste, from_path, from_upload
from ordinal_workbook.report.choices import EXAMPLES
from ordinal_workbook.report.names import short_names

MICE, LICORICE = EXAMPLES["mice"], EXAMPLES["licorice_gargle"]
STAGED = replace(MICE, family="continuation", nonparallel=["Concentration"])
LITTERS = """dose,dead,malformed,normal,Freq
0,1,0,9,4
0,0,1,11,3
0,3,0,7,1
10,1,2,8,5
10,0,0,12,2
10,5,1,4,2
40,4,5,2,3
40,9,1,1,2
40,1,3,7,4
"""
BY_LITTER = Choices(levels=["dead", "malformed", "normal"], count="Freq", predictors=["dose"])
SEPARATED = "x,y\n1,0\n2,0\n3,1\n4,1\n5,2\n6,2\n"


@pytest.fixture(autouse=True)
def panels(request, monkeypatch):
    """The panels, undrawn, since drawing takes most of a report's time. A test that asks for `drawn` gets pictures."""
    kept = []
    if "drawn" not in request.fixturenames:
        for section in ("data_section", "prediction_section"):
            monkeypatch.setattr(
                f"ordinal_workbook.report.{section}.pictures", lambda new, *_, **__: kept.extend(new) or []
            )
    return kept


@pytest.fixture
def drawn():
    pass


def words(shown):
    return html.unescape(re.sub(r"<[^>]*>", " ", shown._repr_html_()))


def run(report):
    """Execute the printed code, and return its variables and everything that it printed."""
    printed = []
    variables = {"print": lambda *values, **_: printed.extend(values)}
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        exec(report.code, variables)
    return variables, printed


def assert_code_reproduces(report):
    variables, printed = run(report)
    pd.testing.assert_frame_equal(variables["fit"].summary(), report.model.result.summary())
    page = report._repr_html_()
    for result in printed:
        if isinstance(result, pd.DataFrame) and list(result) == variables["fit"].levels:
            assert all(f"{chance:.1%}" in page for chance in result.to_numpy().ravel())
        elif isinstance(result, pd.DataFrame) and "upper" in result:
            assert all(figures(number, 3) in page for number in result.to_numpy().ravel())
        elif isinstance(result, pd.Series):
            assert "{:+.1f} ({:.1f} to {:.1f})".format(*100 * result) in page
        elif isinstance(result, pd.DataFrame):  # the settings, and Brant's tests
            continue
        elif hasattr(result, "dose"):
            assert result.dose is None or figures(result.dose, 3) in page
        else:
            assert result.as_html() in page


def paper_table(report):
    rows = re.findall(r"<tr>(.*?)</tr>", report.sections["table"]._repr_html_(), re.DOTALL)
    return [list(map(html.unescape, re.findall(r"<td>(.*?)</td>", row))) for row in rows]


@pytest.mark.parametrize(
    ("example", "choices"),
    [
        *EXAMPLES.items(),
        ("mice", STAGED),
        ("mice", replace(MICE, link="cloglog", logged=["Concentration"])),
        ("mice", replace(MICE, merged=["Malformation"], limits={"Nonlive or Malformation": 0.1})),
        ("mice", Choices(levels=MICE.levels)),
        ("licorice_gargle", replace(LICORICE, merged=[4, 5, 6, 7], dose="preOp_calcBMI", limits={"3 to 7": 0.1})),
        ("licorice_gargle", replace(LICORICE, levels=[2, 1, 0], left_out=[3, 4, 5, 6, 7], cluster="preOp_age")),
    ],
)
def test_the_printed_code_gives_the_numbers_in_the_report(example, choices):
    assert_code_reproduces(Report(from_example(example), choices))


def test_the_code_reads_a_file_with_the_same_options(tmp_path, monkeypatch):
    content = LITTERS.replace("dose", "dosé").replace("40,", "4.000,").replace(",", ";").encode("cp1252")
    (tmp_path / "litters.csv").write_bytes(content)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ORDINAL_WORKBOOK_ANSWERS")
    options = {"encoding": "cp1252", "decimal": ","}
    for source in (from_upload("litters.csv", content, **options), from_path(tmp_path / "litters.csv", **options)):
        assert source.read()[0].frame["dosé"].max() == 4000
        assert_code_reproduces(Report(source, replace(BY_LITTER, predictors=["dosé"])))


def test_the_mouse_report_finds_the_misfit_and_its_remedy():
    first, second = (Report(from_example("mice"), choices).sections for choices in (MICE, STAGED))
    assert "does not fit" in words(first["goodness"])
    assert "continuation ratios" in words(first["goodness"])
    assert "The slopes differ" in words(first["slopes"])
    assert "<0.001" in words(first["slopes"])
    assert "G² = 11.8 on 6 df" in words(second["goodness"])
    assert "Do not rely" not in words(second["goodness"])
    assert "No dose qualifies" in words(second["doses"])


@pytest.mark.parametrize("clustered", [False, True])
def test_a_row_that_occurred_three_times_is_three_litters(clustered):
    table = pd.read_csv(io.StringIO(LITTERS))
    rows = [
        (litter, row.dose, level)
        for litter, row in enumerate(row for row in table.itertuples() for _ in range(row.Freq))
        for level in BY_LITTER.levels
        for _ in range(getattr(row, level))
    ]
    pups = pd.DataFrame(rows, columns=["litter", "dose", "fate"])
    right = ow.fit("fate ~ dose", pups, levels=BY_LITTER.levels, cluster="litter" if clustered else None)
    report = Report(from_paste(LITTERS), replace(BY_LITTER, rows_are_clusters=clustered))
    np.testing.assert_allclose(report.model.result.summary(), right.summary(), rtol=1e-5)
    assert ("26 clusters" in words(report.sections["data"])) == clustered
    assert_code_reproduces(report)


def test_a_count_column_is_pointed_out_if_unused_and_may_be_called_count():
    source = from_paste(LITTERS.replace("Freq", "count"))
    assert "'count' was not used" in words(Report(source, replace(BY_LITTER, count=None)))
    report = Report(source, replace(BY_LITTER, count="count"))
    assert "was not used" not in words(report)
    assert report.model.result.n == 284
    assert_code_reproduces(report)


@pytest.mark.parametrize(
    ("count", "clue"),
    [("2.5", r"E11 \(Freq\) holds 2.5"), ("-1", "zero or more"), ("", "E11.*blank"), ("1e12", "adds up")],
)
def test_an_impossible_number_of_litters_is_refused(count, clue):
    with pytest.raises(ow.DataError, match=clue):
        Report(from_paste(f"{LITTERS}40,1,1,1,{count}\n"), replace(BY_LITTER, rows_are_clusters=True))


def test_separation_falls_back_on_the_posterior():
    choices = Choices(outcome="y", levels=[0, 1, 2], predictors=["x"], dose="x", limits={2: 0.1})
    report = Report(from_paste(SEPARATED), choices)
    assert "Separation" in words(report.sections["fit"])
    assert isinstance(report.model.result, ow.Posterior)
    assert "Largest x" in words(report.sections["doses"])
    [[_, comparison, _, _, ratio, p_value, difference]] = paper_table(report)
    lower, upper = np.exp(report.model.result.summary().loc["x", ["lower", "upper"]])
    assert (comparison, ratio.partition(" ")[2]) == ("per 1", f"({figures(lower, 3)} to {figures(upper, 3)})")
    assert float(p_value.lstrip("<")) < 0.05
    assert difference.startswith("+")
    assert_code_reproduces(report)


def test_a_separated_reference_group_is_named_as_the_cause():
    source = from_paste("arm,none,some,much\nhigh,20,0,0\nlow,12,5,3\nplacebo,6,8,6\n")
    choices = Choices(levels=["none", "some", "much"], predictors=["arm"])
    first, second = (Report(source, replace(choices, references={"arm": arm})) for arm in ("high", "placebo"))
    assert "Where arm is 'high', every observation is at the level none" in words(first.sections["fit"])
    assert "Choose another “Reference group”" in words(first)
    assert "Choose another" not in words(second)
    assert [row[3] for row in paper_table(second)] == ["0.0%", "40.0%", "70.0%"]


def test_the_data_section_accounts_for_each_row():
    rows = Report(
        from_paste("x,y\n1,0\n2,1\n3,0\n4,1\n,1\n,9\n5,\n"),
        Choices(outcome="y", levels=[0, 1], left_out=[9], predictors=["x"]),
    )
    assert re.search("4 observations.*outcome 9: 1.*missing value: 2", words(rows.sections["data"]))
    counts = Report(from_paste(f"{LITTERS},1,2,3,1\n"), BY_LITTER)
    assert "missing value: 1." in words(counts.sections["data"])


def test_trouble_with_clusters_is_not_answered_by_ignoring_them():
    rows = pd.DataFrame({"litter": np.arange(300) // 10, "y": np.random.default_rng(0).integers(3, size=300)})
    source = from_paste(rows.assign(treated=1 * (rows["litter"] == 0)).to_csv(index=False))
    report = Report(source, Choices(outcome="y", levels=[0, 1, 2], predictors=["treated"], cluster="litter"))
    assert report.model.result is None
    assert "'treated' never varies within a cluster" in words(report.sections["fit"])


def test_a_few_sites_are_offered_a_remedy_that_works():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"site": np.arange(300) % 3, "arm": rng.integers(2, size=300), "y": rng.integers(3, size=300)})
    source, choices = from_paste(rows.to_csv(index=False)), Choices(outcome="y", levels=[0, 1, 2], predictors=["arm"])
    assert "tick 'site' under “Predictors”" in words(Report(source, replace(choices, cluster="site")).sections["fit"])
    within = Report(source, replace(choices, predictors=["arm", "site"], groups=["site"]))
    assert "What to do next" not in words(within.sections["fit"])
    assert within.model.result.coef["arm"] == pytest.approx(ow.fit("y ~ arm + C(site)", rows).coef["arm"])


def test_work_that_would_take_minutes_is_not_started():
    x = np.arange(120_000)
    source = from_paste(pd.DataFrame({"x": x, "site": x % 150, "y": x // 60_000}).to_csv(index=False))
    separated = Report(source, Choices(outcome="y", levels=[0, 1], predictors=["x"]))
    assert separated.model.result is None
    assert "could take minutes" in words(separated.sections["fit"])
    with pytest.raises(ow.DataError, match="149 slopes"):
        Report(source, Choices(outcome="y", levels=[0, 1], predictors=["site"], groups=["site"]))


def test_a_model_that_cannot_be_fitted_still_shows_the_data():
    source = from_paste("x,twice,y\n1,2,0\n2,4,1\n3,6,0\n4,8,1\n")
    report = Report(source, Choices(outcome="y", levels=[0, 1], predictors=["x", "twice"]))
    assert list(report.sections) == ["data", "fit", "code"]
    assert "can be worked out from" in words(report.sections["fit"])


def test_merging_rare_levels_brings_back_the_proportional_odds_check():
    source = from_example("licorice_gargle")
    sparse, merged = Report(source, LICORICE), Report(source, replace(LICORICE, merged=[4, 5, 6, 7]))
    assert "does not exist" in words(sparse.sections["slopes"])
    assert "Merge with the previous" in words(sparse.sections["slopes"])
    assert merged.model.result.levels == [0, 1, 2, "3 to 7"]
    assert "Keep the shared slopes" in words(merged.sections["slopes"])


def test_crossing_curves_are_explained_and_the_fit_still_appears():
    source = from_paste("x,a,b,c\n0,10,60,30\n1,30,30,40\n2,50,2,48\n6,1,0,0\n")
    report = Report(source, Choices(levels=["a", "b", "c"], predictors=["x"], nonparallel=["x"]))
    assert "cross" in words(report.sections["predictions"])
    assert "cross" in words(report.sections["goodness"])
    assert "AIC" in words(report.sections["fit"])


def test_every_spelling_of_a_level_is_merged_or_left_out():
    grades = ["low", "mid", "Mid", "top", "unsure", "Unsure", "LOW"] * 5
    source = from_paste(pd.DataFrame({"x": range(35), "y": grades}).to_csv(index=False))
    report = Report(source, Choices(outcome="y", levels=["low", "mid", "top"], merged=["top"], left_out=["unsure"]))
    assert report.model.counts.sum().tolist() == [10, 15]
    assert "'unsure': 10" in words(report.sections["data"])


def test_an_id_is_refused_as_the_outcome_and_a_negative_number_has_no_log():
    source = from_paste(pd.DataFrame({"id": range(-1, 29), "y": [0, 1, 2] * 10}).to_csv(index=False))
    with pytest.raises(ow.DataError, match="like an ID"):
        Report(source, Choices(outcome="id", levels=range(-1, 29)))
    with pytest.raises(ow.DataError, match=r"A2 \(id\) holds -1.*no logarithm"):
        Report(source, Choices(outcome="y", levels=[0, 1, 2], predictors=["id"], logged=["id"]))


@pytest.mark.parametrize(
    "name",
    [
        "<script>$\\oops{ and $",
        "a`b'c\"d'); 1/0; ('",
        pytest.param("_x + y ~ z", marks=pytest.mark.slow),
        pytest.param("log", marks=pytest.mark.slow),
    ],
)
def test_names_and_labels_stay_text(name, tmp_path, drawn):
    rng = np.random.default_rng(0)
    outcome, dose, group, levels = f"{name} y", name, f"{name} g", [f"{name} {end}" for end in "abc"]
    frame = pd.DataFrame({dose: rng.choice([1, 2, 8], 90), group: rng.choice(levels, 90)})
    frame[outcome] = rng.choice(levels, 90)
    choices = Choices(outcome=outcome, levels=levels, predictors=[dose, group], groups=[group], logged=[dose])
    choices = replace(choices, scale=[dose], dose=dose, limits={levels[0]: 0.5})
    report = Report(from_paste(frame.to_csv(index=False, sep="\t"), separator="\t"), choices)
    renamed = frame.set_axis(["x", "g", "y"], axis=1)
    right = ow.fit("y ~ log(x) + g", renamed, levels=levels, scale="log(x)")
    assert report.model.result.loglik == pytest.approx(right.loglik)
    assert "Against a larger model" in words(report.sections["slopes"])
    assert_code_reproduces(report)
    report.save(tmp_path / "report.html")
    assert "<script" not in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_legend_keeps_underscores_and_fits_long_names():
    sheet = Figure(figsize=(680 / 90, 3), layout="constrained")
    levels = ["_low", "neither agree nor disagree", "somewhat agree", "strongly agree", "very strongly agree"]
    level_legend(sheet.subplots(), levels)
    (legend,) = sheet.legends
    assert legend.get_texts()[0].get_text() == "_low"
    assert legend.get_window_extent().width < sheet.bbox.width


def test_the_saved_page_needs_no_other_file_and_overwrites_only_when_told(tmp_path, drawn):
    report, file = Report(from_example("mice"), MICE), tmp_path / "report.html"
    file.write_text("mine")
    with pytest.raises(FileExistsError):
        report.save(file)
    assert file.read_text() == "mine"
    report.save(file, overwrite=True)
    page = file.read_text(encoding="utf-8")
    pictures = re.findall(r'<img alt="[^"]{40,}" src="data:image/png;base64,([^"]+)"', page)
    assert [Image.open(io.BytesIO(base64.b64decode(picture))).width for picture in pictures] == [1360, 1360]
    assert len(re.findall(r"\b(?:src|href)=", page)) == 2


def test_the_table_for_the_licorice_trial_has_the_published_figures():
    """R's clm gives this odds ratio and its profile limits, and the delta method this difference in any pain."""
    control, licorice, _ = paper_table(Report(from_example("licorice_gargle"), LICORICE))
    assert control[:5] == ["treat", "0", "116", f"{52 / 116:.1%}", "reference"]
    assert licorice[1:6] == ["1", "117", f"{24 / 117:.1%}", "0.327 (0.183 to 0.572)", "<0.001"]
    assert re.fullmatch(r"-23\.[67] \(-35\.\d to -12\.\d\)", licorice[6])
    licorice_as_reference = replace(LICORICE, references={"treat": 1})
    assert paper_table(Report(from_example("licorice_gargle"), licorice_as_reference))[0][4] == "3.06 (1.75 to 5.46)"


def test_an_odds_ratio_gets_a_unit_that_shows_it():
    [[_, comparison, _, _, ratio, *_]] = paper_table(Report(from_example("mice"), MICE))
    assert (comparison, ratio) == ("per 100", "2.62 (2.41 to 2.85)")
    [[_, comparison, _, _, ratio, *_]] = paper_table(
        Report(from_example("mice"), replace(MICE, units={"Concentration": 1}))
    )
    assert (comparison, ratio) == ("per 1", "1.010 (1.009 to 1.011)")


@pytest.mark.parametrize("choices", [MICE, STAGED], ids=["cumulative", "stages"])
def test_the_answers_follow_the_harmful_end_whichever_way_up_the_levels_are(choices):
    upright, upside_down = (Report(from_example("mice"), each) for each in (choices, choices.reversed()))
    assert upside_down.model.choices.levels[0] == "Normal"
    assert paper_table(upright) == paper_table(upside_down)
    benchmarks = [words(report.sections["doses"]).partition("Benchmark doses")[2] for report in (upright, upside_down)]
    assert benchmarks[0] == benchmarks[1]
    assert "Malformation or worse" in benchmarks[0]


def test_the_mouse_stages_give_the_known_benchmark_doses_and_the_wrong_end_is_questioned():
    doses = words(Report(from_example("mice"), replace(STAGED.reversed(), extra_risk=0.05)).sections["doses"])
    assert re.search(r"Nonlive\s+3.7%\s+13[78]\s+126", doses)
    assert re.search(r"Malformation, among those no worse\s+\S+\s+162\s+148", doses)
    assert "grows rarer" not in doses
    assert "grows rarer" in words(
        Report(from_example("mice"), replace(MICE, harmful="highest", limits={"Normal": 0.99}))
    )


@pytest.mark.parametrize("limits", [{"severe": 0.1, "mild": 0.5}, {"mild": 0.5, "severe": 0.1}])
def test_a_limit_on_a_level_that_nobody_had_does_not_displace_a_stricter_one(limits):
    source = from_paste("dose,none,mild,severe\n0,49,0,1\n10,40,0,10\n20,15,0,35\n")
    choices = Choices(levels=["none", "mild", "severe"], harmful="highest", predictors=["dose"], dose="dose")
    report = Report(source, replace(choices, limits=limits))
    fit = report.model.result
    dose = (fit.cutpoints.item() + np.log(0.1 / 0.9)) / fit.coef.item()
    assert f"P(severe) < 0.1: {figures(dose, 3)}." in words(report.sections["doses"])


def test_each_compound_is_drawn_and_dosed_over_its_own_range(panels):
    cells = "compound,dose,well,ill\nA,20,35,5\nA,40,24,16\nA,80,11,29\nB,1,36,4\nB,2,25,15\nB,4,12,28\n"
    choices = Choices(levels=["well", "ill"], predictors=["compound", "dose"], logged=["dose"], dose="dose")
    report = Report(from_paste(cells), replace(choices, harmful="highest", limits={"ill": 0.95}))
    ranges = []
    for _, draw in panels[2:]:  # after those of the data
        draw(ax := Figure().subplots())
        ranges.append(ax.lines[0].get_xdata()[[0, -1]].tolist())
    assert ranges == [[20, 80], [1, 4]]
    assert re.findall(r"< 0.95: (\d+)", words(report.sections["doses"])) == ["80", "4"]
    assert "dose 0, which was not tested" in words(report.sections["doses"])
    assert "does not meet that of the reference group" in words(report.sections["table"])


def test_long_questions_get_short_names_that_stay_distinct():
    stem = "Thinking about your last visit, how satisfied were you with {} at our canteen, all things considered?"
    questions = [stem.format(part) for part in ("the food", "the price", "the food hygiene")] + [
        "x" * 50,
        "x" * 51,
        "age",
    ]
    names = short_names(questions)
    assert len(set(names)) == len(names)
    assert max(map(len, names)) <= 40
    assert ["food" in names[0], "price" in names[1], "hygiene" in names[2], names[-1] == "age"] == [True] * 4
    frame = pd.DataFrame(np.random.default_rng(0).integers(3, size=(90, 3)), columns=questions[:3])
    choices = Choices(outcome=questions[0], levels=[0, 1, 2], predictors=questions[1:3])
    report = Report(from_paste(frame.to_csv(index=False)), choices)
    assert [row[0] for row in paper_table(report)] == names[1:3]
    assert_code_reproduces(report)


def test_a_code_among_a_predictors_numbers_is_pointed_out():
    frame = pd.DataFrame({"age": [*range(20, 49), -99], "y": [0, 1, 2] * 10})
    choices = Choices(outcome="y", levels=[0, 1, 2], predictors=["age"])
    assert "put “age: -99” in “Missing values”" in words(Report(from_paste(frame.to_csv(index=False)), choices))
    assert "Missing values" not in words(Report(from_paste(frame.to_csv(index=False), missing={"age": [-99]}), choices))


def test_groups_that_look_alike_are_pointed_out():
    report = Report(from_paste("g,a,b\nMale,5,4\nmale,3,6\nf,4,4\n"), Choices(levels=["a", "b"], predictors=["g"]))
    assert "kept apart: 'Male', 'male'" in words(report)


def test_a_row_total_is_refused_as_the_count():
    source = from_paste("x,well,ill,n\n0,9,1,10\n1,6,3,9\n2,4,6,10\n")
    with pytest.raises(ow.DataError, match="each row's total"):
        Report(source, Choices(levels=["well", "ill"], count="n", predictors=["x"]))
