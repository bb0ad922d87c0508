"""The two homeworks. A student needs `my_experiment` or `my_trial`, and `hand_in`.

experiment.py and trial.py make each ID's data, and the two files named ..._rubric.py hold the right answers.
key.py, mark.py and solution.py are the instructor's commands, which docs/marking.md describes.
"""

from .answers import hand_in
from .experiment import my_experiment
from .key import main
from .trial import my_trial

__all__ = ["hand_in", "main", "my_experiment", "my_trial"]
