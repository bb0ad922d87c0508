"""How long each check takes, and how often it rejects a right answer: `python benchmarks/exercises.py [SEEDS]`.

Learners always get seed 0. Another right answer spends the random numbers differently, which is like another seed, so
each exercise whose check is random is judged over many seeds, taking the catalogue's right answers in turn.
"""

import inspect
import sys
import time
from pathlib import Path

from joblib import Parallel, delayed

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from catalogue import RIGHT, WRONG  # noqa: E402
from ordinal_workbook.exercises import declared  # noqa: E402
from ordinal_workbook.exercises.exercise import Answer, Exercise  # noqa: E402
from ordinal_workbook.exercises.verdict import judge  # noqa: E402


def seconds(exercise: Exercise, answer: Answer) -> float:
    started = time.perf_counter()
    judge(exercise, answer)
    return time.perf_counter() - started


def rejections(name: str, seeds: range) -> int:
    exercise = declared(Exercise)[name]
    answers = [exercise.solution, *RIGHT[name]]
    return sum(judge(exercise, answers[seed % len(answers)], seed).status != "right" for seed in seeds)


def main(seeds: int) -> None:
    exercises = declared(Exercise)
    for kind, answers in {"right": RIGHT, "wrong": {name: [a for _, a in WRONG[name]] for name in WRONG}}.items():
        slowest = max((seconds(exercises[name], answer), name) for name in answers for answer in answers[name])
        print(f"Slowest of {sum(map(len, answers.values()))} {kind} answers: {slowest[0]:.2f} s ({slowest[1]})")
    print("\n| exercise | seeds | right answers rejected |\n| --- | --- | --- |")
    for name, exercise in exercises.items():
        if "rng" in inspect.signature(exercise.solution).parameters:
            halves = range(0, seeds, 2), range(1, seeds, 2)
            rejected = sum(Parallel(n_jobs=2)(delayed(rejections)(name, half) for half in halves))
            print(f"| {name} | {seeds:,} | {rejected} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3000)
