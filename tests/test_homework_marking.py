"""Worked solutions go through the marker: whole, with planted mistakes, and handed in untidily."""

from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from ordinal_workbook import DataError
from ordinal_workbook.course import course_folder
from ordinal_workbook.homework import hand_in, mark, solution
from ordinal_workbook.homework.answers import HOMEWORKS

NO_DOSE_IS_LIKELY = "s586"  # 11% of this ID's draws allow no dose
KEEPS, REJECTS = "s3", "s0"
FULL_MARKS = {1: "12", 2: "14"}


def gradebook(folder, *options):
    grades = folder.parent / "grades.csv"
    mark.main([str(folder), str(grades), *options])
    return pd.read_csv(grades, dtype=str, keep_default_na=False).set_index("file")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "handed in").mkdir()
    return tmp_path / "handed in"


def saved(sheet, *earlier_cells):
    """The text of a notebook that ends with these answers."""
    output = new_output("execute_result", {"text/plain": repr(sheet)}, execution_count=9)
    cells = [*earlier_cells, new_code_cell("hand_in(...)", execution_count=9, outputs=[output])]
    return nbformat.writes(new_notebook(cells=cells))


@cache
def worked(number, student):
    """The worked solution's code cells, and the variables that they leave."""
    cells = [cell.source for cell in solution.filled_in(HOMEWORKS[number], student).cells if cell.cell_type == "code"]
    variables = {}
    for cell in cells:
        exec(cell, variables)
    return cells, variables


def answers_after(number, student, right="", wrong=""):
    """The answers when the one cell that holds `right` is run again with `wrong` in its place."""
    cells, variables = worked(number, student)
    variables = dict(variables)
    if right:
        (cell,) = [cell for cell in cells if right in cell]
        exec(cell.replace(right, wrong).partition("with plots.figure")[0], variables)
    return eval(cells[-1], variables)


def losses(folder, sheet):
    (folder / "work.ipynb").write_text(saved(sheet), encoding="utf-8")
    row = gradebook(folder).iloc[0]
    items = [item for item in sheet.homework.items if f"{item.name}_facts" not in row]
    lost = {item.name: item.points - int(row[item.name]) for item in items}
    assert int(row["points"]) == int(row["out_of"]) - sum(lost.values())
    return {name: points for name, points in lost.items() if points}


@pytest.mark.parametrize(
    ("number", "student"),
    [
        (1, "0012345"),
        (2, REJECTS),
        pytest.param(1, "O'Né", marks=pytest.mark.slow),
        pytest.param(2, KEEPS, marks=pytest.mark.slow),
    ],
)
def test_the_command_writes_a_solution_that_gets_full_marks(folder, number, student):
    solution.main([student, str(folder / "worked.ipynb"), "--homework", str(number)])
    notebook = nbformat.read(folder / "worked.ipynb", as_version=4)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not any(output.get("name") == "stderr" for output in outputs)
    assert "⚠" not in outputs[-1].data["text/html"]
    row = gradebook(folder).iloc[0]
    assert list(row[["id", "status", "points", "out_of"]]) == [student, "marked", *[FULL_MARKS[number]] * 2]
    assert "ordinal-workbook-solution" in row["notes"]
    with pytest.raises(SystemExit, match="exists"):
        solution.main([student, str(folder / "worked.ipynb")])


@pytest.mark.parametrize(
    ("right", "wrong", "lost"),
    [
        ("", "", {}),
        ("np.repeat([0, 1, 2], counts)", "np.repeat([2, 1, 0], counts)", {"level_counts": 1, "mean_doses": 1}),
        ("observed.sum(axis=1))", "observed.sum(axis=1))[::-1]", {"mean_doses": 1}),
        ("t2 - beta * dose) - nonlive", "t2 - beta * dose)", {"dose_estimate": 1, "dose_interval": 1, "no_dose": 1}),
        ("np.quantile(by_draw, [0.025", "np.quantile(by_draw[by_draw > 0], [0.025", {"dose_interval": 1}),
        (
            "min(alone)\nbinding_limit = levels[np.argmin",
            "max(alone)\nbinding_limit = levels[np.argmax",
            {"dose_estimate": 1, "binding_limit": 1},
        ),
        ("np.mean(by_draw == 0)", "100 * np.mean(by_draw == 0)", {"no_dose": 1}),
        ("expected_counts = 60 * chances", "expected_counts = observed", {"expected_counts": 2}),
        ("expected_counts = 60 * chances", "expected_counts = np.round(60 * chances)", {}),
    ],
)
def test_a_mistake_in_homework_1_costs_its_own_points(folder, right, wrong, lost):
    assert losses(folder, answers_after(1, NO_DOSE_IS_LIKELY, right, wrong)) == lost


def test_a_poor_run_loses_the_posteriors_points(folder):
    right = answers_after(1, NO_DOSE_IS_LIKELY).answers
    poor = {
        "means": right["means"] + [0, 0.4, 0] * right["sds"],
        "sds": right["sds"] ** 2,
        "r_hats": [1.0, 1.02, 1.0],
        "effective_sizes": [900, 900, 350],
    }
    assert losses(folder, hand_in(1, NO_DOSE_IS_LIKELY, **right | poor)) == dict.fromkeys(poor, 1)


@pytest.mark.parametrize(
    ("student", "right", "wrong", "lost"),
    [
        (KEEPS, "", "", {}),
        (KEEPS, "odds_above[1] / odds_above[0]", "odds_above[0] / odds_above[1]", {"cut_ratios": 2}),
        (KEEPS, "trial, levels=levels)", "trial, levels=sorted(levels))", {"odds_ratio": 2, "odds_ratio_interval": 1}),
        (KEEPS, "confint()", "confint(0.9)", {"odds_ratio_interval": 1}),
        (
            KEEPS,
            'common.confint().loc["treat", ["lower", "upper"]]',
            "common.coef.item() + common.coef_se.item() * np.array([-1.96, 1.96])",
            {},
        ),
        (KEEPS, "2 * (by_cut", "(by_cut", {"statistic": 2, "p_value": 1}),
        (KEEPS, "chdtrc(2,", "chdtrc(3,", {"p_value": 1}),
        (REJECTS, 'common if verdict == "keep" else by_cut', "common", {"risk_differences": 2}),
        (REJECTS, '"treat", 0, 1', '"treat", 1, 0', {"risk_differences": 2}),
        (REJECTS, "chosen = common if", 'verdict = "Keep"\nchosen = common if True or', {"verdict": 3}),
    ],
)
def test_a_mistake_in_homework_2_costs_its_own_points(folder, student, right, wrong, lost):
    assert losses(folder, answers_after(2, student, right, wrong)) == lost


def test_a_right_answer_may_come_in_any_container(folder):
    right = answers_after(2, KEEPS).answers
    restyled = {
        "counts": right["counts"].sort_index(axis=1).reset_index().T,
        "cut_ratios": dict(zip("abc", right["cut_ratios"].round(2), strict=True)),
        "odds_ratio": np.array([right["odds_ratio"]]),
        "odds_ratio_interval": map(float, right["odds_ratio_interval"]),
        "verdict": " KEEP. ",
        "risk_differences": pd.DataFrame([right["risk_differences"]]).round(3),
    }
    sheet = hand_in(2, KEEPS.upper(), **right | restyled)
    assert "⚠" not in sheet._repr_html_()
    assert losses(folder, sheet) == {}


def test_the_answers_cell_says_what_is_amiss_and_the_marker_agrees(folder):
    faulty = {"counts": [1, 2], "odds_ratio": np.nan, "p_value": ..., "statistic": len, "verdict": "maybe"}
    sheet = hand_in(2, KEEPS, **answers_after(2, KEEPS).answers | faulty | {"reason": "word " * 81})
    for clue in ["2 × 4 numbers", "NaN", "not answered", "one number", "keep or reject", "81 words"]:
        assert clue in sheet._repr_html_()
    assert losses(folder, sheet).keys() == faulty.keys()
    with pytest.raises(DataError, match="odds_ratio"):
        hand_in(2, KEEPS, odds_ration=1)


def test_every_file_gets_a_row_that_says_what_it_is(folder):
    blank = (course_folder() / "notebooks" / "homework_2.ipynb").read_text(encoding="utf-8")
    unrun = solution.filled_in(HOMEWORKS[2], "unrun1")
    for cell in unrun.cells:
        if cell.cell_type == "code":
            cell.outputs = []
    crash = new_code_cell("1 / 0", execution_count=3, outputs=[new_output("error", ename="ZeroDivisionError")])
    good = saved(answers_after(2, KEEPS))
    old = new_code_cell('student_id = "0042"\ntable = my_experiment(student_id)')
    files = {
        "ann/work.ipynb": (good, "duplicate", "ann/again.json"),
        "ann/again.json": (good, "duplicate", "ann/work.ipynb"),
        "crashed.ipynb": (saved(hand_in(2, "c1"), crash), "marked", "ZeroDivisionError"),
        "stale.ipynb": (saved(hand_in(2, "c2"), new_code_cell(execution_count=20)), "marked", "out of date"),
        "stranger.ipynb": (saved(hand_in(2, "42")), "not on roster", "its own data"),
        "nameless.ipynb": (saved(hand_in(2, "example", p_value=0.5)), "no ID", "example"),
        "renamed.ipynb": (saved(hand_in(2, "c3"), new_code_cell("student_id = 'c4'")), "marked", "changed to c4"),
        "blank.ipynb": (blank, "unrun", "run to its end"),
        "typed.ipynb": (blank.replace('id = \\"example', 'id = \\"typed1'), "unrun", "run to its end"),
        "unrun.ipynb": (nbformat.writes(unrun), "unrun", "run to its end"),
        "old.ipynb": (nbformat.writes(new_notebook(cells=[old])), "no answers cell", "0.2.0"),
        "other.ipynb": (nbformat.writes(new_notebook()), "not a homework", "neither"),
        "cut.ipynb": (good[:200], "broken", "cut short"),
        "empty.ipynb": ("", "broken", "cut short"),
        "list.ipynb": ("[1]", "broken", "damaged"),
        "deep.ipynb": ("[" * 100_000, "broken", "damaged"),
        "edited.ipynb": (good.replace('homework\\": 2', 'homework\\": 7'), "broken", "answers are damaged"),
        "scan.pdf": ("%PDF-1.7", "broken", "not a notebook"),
    }
    for name, (text, _, _) in {**files, ".ipynb_checkpoints/work.ipynb": files["blank.ipynb"]}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    (folder.parent / "roster.csv").write_text(f"id\n{KEEPS}\nC1\nc2\nc3\ntyped1\nunrun1\n0042\nabsent1\n")

    rows = gradebook(folder, "--roster", str(folder.parent / "roster.csv"))

    assert sorted(rows.index) == sorted([*files, ""])
    for name, (_, status, clue) in files.items():
        assert rows.loc[name, "status"] == status
        assert clue in rows.loc[name, "notes"]
    assert list(rows.loc["", ["id", "status"]]) == ["absent1", "missing"]
    assert list(rows.loc[["ann/work.ipynb", "crashed.ipynb", "unrun.ipynb"], "points"]) == ["14", "0", ""]
    pages = folder.parent / "grades_feedback"
    assert sorted(page.name for page in pages.iterdir()) == sorted(rows["feedback"].drop(""))
    assert "again.json" not in (pages / rows.loc["ann/work.ipynb", "feedback"]).read_text(encoding="utf-8")


def test_an_apostrophe_in_an_id_is_not_taken_for_a_change_of_id(folder):
    text = saved(hand_in(2, "o'neil"), new_code_cell('student_id = "o\'neil"'))
    (folder / "work.ipynb").write_text(text, encoding="utf-8")
    assert gradebook(folder).loc["work.ipynb", "notes"] == ""


def test_nothing_handed_in_is_run_and_its_text_stays_text(folder):
    trace = folder.parent / "ran"
    sheet = hand_in(2, "=../<b>x", advice="=1+1\n<i>José</i> \ud800", reason="@A1" + "z" * 40_000)
    cell = new_code_cell(f"open({str(trace)!r}, 'w')")
    (folder / "+work.ipynb").write_text(saved(sheet, cell), encoding="utf-8")
    row = gradebook(folder).loc["'+work.ipynb"]
    assert list(row[["id", "advice"]]) == ["'=../<b>x", "'=1+1 <i>José</i>"]
    assert row["reason"].startswith("'@A1")
    assert row["reason"].endswith("[cut short]")
    page = (folder.parent / "grades_feedback" / row["feedback"]).read_text(encoding="utf-8")
    for html in (page, sheet._repr_html_()):
        assert "&lt;i&gt;José" in html
        assert "<b>x" not in html
    assert "mathjax_ignore" in sheet._repr_html_()
    assert not trace.exists()


@pytest.mark.parametrize("taken", ["grades.csv", "grades_feedback"])
def test_nothing_is_overwritten(folder, taken):
    (folder / "work.ipynb").write_text(saved(hand_in(2, "a1")), encoding="utf-8")
    (folder.parent / taken).write_text("mine")
    with pytest.raises(SystemExit, match="exists"):
        gradebook(folder)
    assert {path.name for path in folder.parent.iterdir()} == {folder.name, taken}
    assert (folder.parent / taken).read_text() == "mine"


def test_answers_saved_in_format_1_are_still_marked(folder):
    for sample in (Path(__file__).parent / "handed_in" / "format_1").iterdir():
        (folder / sample.name).write_bytes(sample.read_bytes())
    assert list(gradebook(folder)["points"]) == list(FULL_MARKS.values())
