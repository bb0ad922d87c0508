"""A user's names and values, as a report writes them."""

from collections import defaultdict
from collections.abc import Iterable
from os.path import commonprefix
from typing import Any

import numpy as np

NAME_WIDTH = 30
LABEL_WIDTH = 22  # of a level or a group, in a plot


def plain(value: Any) -> Any:
    """A value as a person would write it: 2, not np.float64(2.0)."""
    value = value.item() if isinstance(value, np.generic) else value
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value


def short_names(names: Iterable[Any], width: int = NAME_WIDTH) -> list[str]:
    """Cut long names short. Questions that begin alike keep the words at which they part."""
    texts = [" ".join(str(name).split()) for name in names]
    short = _parted(set(texts), width)
    return distinct(short[text] for text in texts)


def _parted(texts: set[str], width: int, skipped: int = 0) -> dict[str, str]:
    """A short name for each text. Those that would share one are cut again, without the words that they share."""
    alike = defaultdict(set)
    for text in texts:
        alike[_cut(f"…{text[skipped:]}" if skipped else text, width)].add(text)
    short: dict[str, str] = {}
    for name, group in alike.items():
        shared = commonprefix(list(group)).rfind(" ") + 1
        if len(group) > 1 and shared > skipped:
            short |= _parted(group, width, shared)
        else:
            short |= dict.fromkeys(group, name)
    return short


def _cut(text: str, width: int) -> str:
    """End at a word, or take the middle out of one long word."""
    if len(text) <= width:
        return text
    words = text[:width].rpartition(" ")[0]
    half = width // 2
    if len(words) > half:
        return f"{words}…"
    return f"{text[:half]}…{text[1 - half :]}"


def distinct(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Number any name that is already in use."""
    used = set(taken)
    result = []
    for name in names:
        candidate, number = name, 1
        while candidate in used:
            number += 1
            candidate = f"{name} #{number}"
        used.add(candidate)
        result.append(candidate)
    return result
