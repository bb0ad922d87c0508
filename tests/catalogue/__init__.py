"""For each exercise, right answers that must pass, and wrong ones with a word from the message that each must get."""

import importlib
import pkgutil

_lessons = [importlib.import_module(f".{module.name}", __name__) for module in pkgutil.iter_modules(__path__)]
RIGHT = {name: answers for lesson in _lessons for name, answers in lesson.RIGHT.items()}
WRONG = {name: answers for lesson in _lessons for name, answers in lesson.WRONG.items()}
