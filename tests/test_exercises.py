import inspect
import runpy
import threading

import numpy as np
import pytest
from scipy import stats

from catalogue import RIGHT, WRONG
from ordinal_workbook import DataError
from ordinal_workbook.exercises import ask, check, choose, declared, show_source
from ordinal_workbook.exercises.exercise import Exercise, Question
from ordinal_workbook.exercises.randomness import uniformity_p_value
from ordinal_workbook.exercises.verdict import judge
from ordinal_workbook.samplers import textbook

EXERCISES, QUESTIONS = declared(Exercise), declared(Question)


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_and_other_right_answers_pass(name):
    assert len(RIGHT[name]) >= 2
    for number, answer in enumerate([EXERCISES[name].solution, *RIGHT[name]]):
        for seed in (0, 1):
            verdict = judge(EXERCISES[name], answer, seed)
            assert verdict.status == "right", f"answer {number}: {verdict.message}"


@pytest.mark.parametrize("name", EXERCISES)
def test_each_wrong_answer_is_told_its_mistake(name):
    assert len(WRONG[name]) >= 2
    verdicts = [(clue, check(name, answer)) for clue, answer in WRONG[name]]
    assert [(clue, v) for clue, v in verdicts if v.status != "wrong" or clue not in v.message.lower()] == []


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.parametrize(
    "nonsense", ["text", 3.5, [], [1, [2]], {"a": 1}, np.nan, np.zeros((2, 2, 2)), (1, 2), (1, 2, 3, 4)]
)
def test_nonsense_is_wrong_and_raises_nothing(name, nonsense):
    assert check(name, lambda *arguments: nonsense).status == "wrong"


def dots(z, y, rng):
    """A docstring."""
    ...


def passes(z, y, rng):
    pass


def raises(z, y, rng):
    raise NotImplementedError("to do")


@pytest.mark.parametrize("stub", [dots, passes, raises, lambda z, y, rng: ..., None, ...])
def test_a_stub_is_not_attempted(stub):
    assert check("sample_t1", stub).status == "not attempted"


def test_a_forgotten_return_is_an_attempt():
    def sample_t1(z, y, rng):
        rng.uniform(z[y == 0].max(), z[y == 1].min())

    verdict = check("sample_t1", sample_t1)
    assert verdict.status == "wrong"
    assert "return" in verdict.message


def test_an_exception_is_shown_with_its_line():
    def sample_t1(z, y, rng):
        low = z[y == 0].max()
        return rng.unifrom(low, 1)

    message = check("sample_t1", sample_t1).message
    assert "return rng.unifrom(low, 1)" in message
    assert "AttributeError" in message


def test_a_result_in_place_of_a_function_is_explained():
    assert "function itself" in check("sample_t1", 0.3).message


def test_an_answer_near_the_line_always_gets_the_same_verdict():
    def slightly_wide(x, beta, rng):
        return stats.norm.rvs(beta * x, 1.065)  # draws from NumPy's global generator

    assert len({repr(check("draw_latent", slightly_wide)) for _ in range(10)}) == 1


def test_an_answer_that_ignores_rng_is_right_and_is_told_so():
    assert "ignores `rng`" in check("draw_latent", lambda x, beta, rng: stats.norm.rvs(beta * x)).message
    assert "ignores" not in check("draw_latent", lambda x, beta, rng: rng.normal(beta * x)).message


def test_a_check_leaves_the_global_generator_as_it_was():
    np.random.seed(5)  # noqa: NPY002
    check("draw_latent", lambda x, beta, rng: stats.norm.rvs(beta * x))
    assert stats.uniform.rvs() == np.random.RandomState(5).random()


def test_the_uniformity_p_value_is_honest():
    rng = np.random.default_rng(0)
    p_values = np.array([uniformity_p_value(rng.random(300)) for _ in range(3000)])
    assert np.mean(p_values < 0.01) < 0.015
    assert uniformity_p_value(rng.beta(1.3, 1.3, 1000)) < 1e-4


def test_hints_unfold_one_at_a_time_with_the_solution_last():
    page = check("sample_z", dots)._repr_markdown_()
    before_any_closes = page.partition("</details>")[0]
    assert [before_any_closes.index(title) for title in ["Hint 1", "Hint 2", "Hint 3", "Solution"]] == sorted(
        page.index(title) for title in ["Hint 1", "Hint 2", "Hint 3", "Solution"]
    )


def test_choose_never_passes_the_workbooks_function_off_as_the_learners(capsys):
    mine = RIGHT["coverage"][0]
    assert choose("coverage", mine).__wrapped__ is mine
    assert capsys.readouterr().out == "coverage: yours\n"
    for answer in (dots, WRONG["coverage"][0][1], EXERCISES["coverage"].solution):
        assert choose("coverage", answer) is EXERCISES["coverage"].solution
        assert capsys.readouterr().out.startswith("coverage: the workbook's")


@pytest.mark.parametrize("name", [name for name, exercise in EXERCISES.items() if not exercise.starter])
def test_a_pasted_solution_is_right_but_is_not_called_the_learners(name, tmp_path, capsys):
    cell = tmp_path / "cell.py"
    cell.write_text(EXERCISES[name].solution_source, encoding="utf-8")
    choose(name, runpy.run_path(str(cell), EXERCISES[name].solution.__globals__)[name])
    assert "word for word" in capsys.readouterr().out


def test_no_solution_is_shown_with_annotations():
    assert [name for name, exercise in EXERCISES.items() if ") -> " in exercise.solution_source] == []


def test_the_only_way_to_write_a_one_line_formula_is_still_the_learners(capsys):
    def sample_t1(z, y, rng):
        """One draw of the cutpoint between levels 0 and 1."""
        return rng.uniform(z[y == 0].max(), z[y == 1].min())

    choose("sample_t1", sample_t1)
    assert capsys.readouterr().out == "sample_t1: yours\n"


def test_a_chosen_answer_returns_what_the_solution_does():
    z, y = np.array([-1.0, 0.5, 2.0]), np.arange(3)
    of_size_one, as_floats, zipped = RIGHT["sample_t1"][1], RIGHT["to_levels"][2], RIGHT["to_rows"][2]
    assert type(choose("sample_t1", of_size_one)(z, y, np.random.default_rng(0))) is float
    assert np.bincount(choose("to_levels", as_floats)(z, 0, 1)).tolist() == [1, 1, 1]
    doses, levels = choose("to_rows", zipped)(np.array([0, 5]), np.array([[1, 0, 1], [0, 1, 0]]))
    assert (2 * doses).tolist() == [0, 0, 10]
    assert (levels + 1).tolist() == [1, 3, 2]


def test_a_print_is_shown_once_and_floods_neither_the_check_nor_the_lesson(capsys):
    def sample_t1(z, y, rng):
        print("low end", low := z[y == 0].max())
        return rng.uniform(low, z[y == 1].min())

    assert check("sample_t1", sample_t1)._repr_markdown_().count("low end") == 1
    choose("sample_t1", sample_t1)(np.arange(3.0), np.arange(3), np.random.default_rng(0))
    assert capsys.readouterr().out == "sample_t1: yours, with its printing hidden\n"


def test_an_answer_that_would_take_hours_is_told_so_and_is_not_run(capsys):
    """It is about a hundred times over the limit, and the solution ten times under, on the processor's clock."""

    def sample_z(y, x, beta, t1, t2, rng):
        edges = [-np.inf, t1, t2, np.inf]
        rows = zip(y, beta * x, strict=True)
        return [stats.truncnorm.rvs(edges[k] - mean, edges[k + 1] - mean, mean, random_state=rng) for k, mean in rows]

    assert choose("sample_z", sample_z) is EXERCISES["sample_z"].solution
    assert "right, but too slow" in capsys.readouterr().out
    assert "slow" not in check("sample_z", EXERCISES["sample_z"].solution).message


def test_an_endless_loop_is_stopped_where_there_are_no_threads(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    def sample_t1(z, y, rng):
        while True:
            z = z + 1

    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.setattr("ordinal_workbook.exercises.watching._MAX_SECONDS_A_CALL", 0.05)
    assert "loop never end" in check("sample_t1", sample_t1).message


def test_a_large_number_in_place_of_infinity_is_pointed_out():
    def sample_z(y, x, beta, t1, t2, rng):
        edges, mean = np.array([-10, t1, t2, 10]), beta * x
        return stats.truncnorm.rvs(edges[y] - mean, edges[y + 1] - mean, mean, random_state=rng)

    assert "outer bound infinite" in check("sample_z", sample_z).message


def test_a_nan_draw_is_called_one():
    assert "NaN" in check("sample_beta", lambda z, x, rng, prior_variance=10: np.sqrt(-x @ x)).message


def test_show_source_folds_the_real_source_and_names_its_file():
    page = show_source(textbook.gibbs)._repr_markdown_()
    assert page.startswith("<details>")
    assert inspect.getsource(textbook.gibbs) in page
    assert "samplers/textbook.py" in page


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_question_has_one_right_choice_and_explains_them_all(name):
    question, page = QUESTIONS[name], ask(name)._repr_markdown_()
    assert page.count("✓") == bool(question.choices)
    assert all(explanation and explanation in page for explanation in question.choices.values())
    assert question.answer in page


CHOICES = {name: question for name, question in QUESTIONS.items() if question.choices}


def test_the_place_of_a_choice_gives_nothing_away():
    for place in range(3):
        seen = sum(question.ordered_choices[place] == question.answer for question in CHOICES.values())
        chance = np.mean([(place < len(question.choices)) / len(question.choices) for question in CHOICES.values()])
        assert stats.binomtest(seen, len(CHOICES), chance).pvalue > 0.005


def length_over_longest_wrong(question):
    return len(question.answer) / max(len(choice) for choice in question.choices if choice != question.answer)


def test_the_right_choice_is_not_usually_the_longest():
    longest = [name for name, question in CHOICES.items() if length_over_longest_wrong(question) > 1]
    assert len(longest) < len(CHOICES) / 2, longest


@pytest.mark.parametrize("name", CHOICES)
def test_the_right_choice_does_not_stand_out_by_its_length(name):
    assert length_over_longest_wrong(CHOICES[name]) <= 1.3


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(DataError, match="sample_beta"):
        check("sample_bta", dots)
