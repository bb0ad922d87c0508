"""Sampling shares its work among threads, which must change nothing but the time."""

import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import ordinal_workbook as ow
from examples import survey
from ordinal_workbook.threads import one_thread, side_by_side


def draws():
    return ow.sample("y ~ x + b", survey(500), seed=1).draws


def test_the_draws_do_not_depend_on_the_number_of_threads():
    with threadpool_limits(1):
        alone = draws()
    with threadpool_limits(3):
        np.testing.assert_array_equal(draws(), alone)


def test_a_caller_who_allows_one_thread_gets_no_other():
    with threadpool_limits(1), one_thread():
        assert set(side_by_side(lambda _: threading.get_ident(), range(4))) == {threading.get_ident()}


def test_overlapping_calls_leave_the_setting_alone():
    with threadpool_limits(2), ThreadPoolExecutor(3) as pool:
        before = threadpool_info()
        results = list(pool.map(lambda _: draws(), range(9)))
        assert threadpool_info() == before
    np.testing.assert_allclose(results, [draws()] * 9)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="only a fork inherits dead threads")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_sample():
    with threadpool_limits(2):
        expected = draws()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            np.testing.assert_array_equal(pool.apply_async(draws).get(timeout=60), expected)
