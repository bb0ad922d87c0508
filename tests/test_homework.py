import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import ndtr

from ordinal_workbook import DataError
from ordinal_workbook.course import MOUSE_LEVELS
from ordinal_workbook.homework import key_for, main, my_experiment
from ordinal_workbook.samplers.grid import exact_posterior


def test_an_id_always_gives_its_own_data():
    assert my_experiment(" AB1234 ").equals(my_experiment("ab1234"))
    tables = [my_experiment(f"s{number}") for number in range(300)]
    assert len({table.to_csv() for table in tables}) == 300
    assert all(table[MOUSE_LEVELS].sum().min() >= 20 for table in tables)
    with pytest.raises(DataError, match="empty"):
        my_experiment(" ")


def test_the_key_is_the_exact_posterior_of_the_students_table():
    table, key = my_experiment("ab1234"), key_for("ab1234")
    cells = table[MOUSE_LEVELS].to_numpy().ravel()
    exact = exact_posterior(np.repeat(np.repeat(table["dose"], 3), cells), np.repeat(np.tile([0, 1, 2], 5), cells))
    means, truth = ([key[f"{kind}_{name}"] for name in ("beta", "t1", "t2")] for kind in ("mean", "true"))
    assert_allclose((means - exact.mean) / exact.sd, 0, atol=0.05)
    assert_allclose((truth - exact.mean) / exact.sd, 0, atol=3)
    for points, weights, dose in [(exact.points, exact.weights, key["dose"]), ([truth], [1], key["true_dose"])]:
        beta, t1, t2 = np.transpose(points)
        nonlive, either = ndtr([t1 - beta * dose, t2 - beta * dose]) @ weights
        assert max(nonlive / 0.05, (either - nonlive) / 0.15) == pytest.approx(1, abs=0.01)


def test_one_command_turns_a_roster_into_a_key(tmp_path):
    (tmp_path / "roster.csv").write_text("seat;Number\n1;0042\n2;42\n3;=1+1\n")
    main([str(tmp_path / "roster.csv"), str(tmp_path / "key.csv"), "--column", "number"])
    key = pd.read_csv(tmp_path / "key.csv", index_col="id")
    assert list(key.index) == ["0042", "42", "'=1+1"]
    assert key.loc["0042", "dose"] == pytest.approx(key_for("0042")["dose"], rel=1e-4)
    assert key["true_t1"].nunique() == 3


@pytest.mark.parametrize(
    ("roster", "clue"), [("id\na1\nA1\n", "more than once"), ("seat,id\n1,a1\n2,\n", "no 'id'"), ("name\na1\n", "id")]
)
def test_a_faulty_roster_is_explained(tmp_path, roster, clue):
    (tmp_path / "roster.csv").write_text(roster)
    with pytest.raises(SystemExit, match=clue):
        main([str(tmp_path / "roster.csv"), str(tmp_path / "key.csv")])
    assert not (tmp_path / "key.csv").exists()


def test_a_key_is_never_overwritten(tmp_path):
    (tmp_path / "roster.csv").write_text("id\na1\n")
    with pytest.raises(SystemExit, match="exists"):
        main([str(tmp_path / "roster.csv")] * 2)
    assert (tmp_path / "roster.csv").read_text() == "id\na1\n"
