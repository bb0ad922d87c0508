import numpy as np

import ordinal_workbook as ow

RASHES = ["none", "mild", "severe"]


def counted_fit(table, levels=RASHES):
    return ow.fit("rash ~ dose", table, levels=levels, weights="patients")


def slope_from_one_row_each(table):
    return ow.fit("rash ~ dose", table.loc[table.index.repeat(table["patients"])], levels=RASHES).coef.iloc[0]


def difference(treated, control, level, treated_fill, control_fill):
    treated, control = np.nan_to_num(treated, nan=treated_fill), np.nan_to_num(control, nan=control_fill)
    return np.mean(treated >= level) - np.mean(control >= level)


def bounds_by_filling(treated, control, level):
    corners = [difference(treated, control, level, first, second) for first in (-9, 9) for second in (-9, 9)]
    return [min(corners), max(corners)]


RIGHT = {
    "difference_bounds": [
        bounds_by_filling,
        lambda *arms: np.array([difference(*arms, -9, 9), difference(*arms, 9, -9)]),
    ],
    "ratio_for": [pow, lambda ratio, units: np.exp(units * np.log(ratio))],
    "at_least": [
        lambda probabilities, level: 1 - probabilities[:, :level].sum(axis=1),
        lambda probabilities, level: [sum(row[level:]) for row in probabilities],
    ],
    "dose_slope": [lambda table: counted_fit(table).coef, slope_from_one_row_each],
}

WRONG = {
    "difference_bounds": [
        ("same fate", lambda *arms: (difference(*arms, -9, -9), difference(*arms, 9, 9))),
        (
            "dropped",
            lambda treated, control, level: bounds_by_filling(treated[treated >= 0], control[control >= 0], level),
        ),
        ("level itself", lambda treated, control, level: bounds_by_filling(treated, control, level + 1)),
        ("other way", lambda treated, control, level: bounds_by_filling(control, treated, level)),
        ("smaller bound first", lambda *arms: bounds_by_filling(*arms)[::-1]),
    ],
    "ratio_for": [
        ("to a power", lambda ratio, units: ratio * units),
        ("compound", lambda ratio, units: 1 + units * (ratio - 1)),
    ],
    "at_least": [
        ("level alone", lambda probabilities, level: probabilities[:, level]),
        ("level itself", lambda probabilities, level: 1 - probabilities.cumsum(axis=1)[:, level]),
        ("or lower", lambda probabilities, level: probabilities.cumsum(axis=1)[:, level]),
        ("down the columns", lambda probabilities, level: sum(probabilities[:, level:])),
        ("rows together", lambda probabilities, level: probabilities[:, level:].sum()),
        ("last column", lambda probabilities, level: 1 - probabilities.cumsum(axis=1)[:, level - 1]),
    ],
    "dose_slope": [
        ("counted once", lambda table: ow.fit("rash ~ dose", table, levels=RASHES).coef["dose"]),
        ("upside down", lambda table: counted_fit(table, RASHES[::-1]).coef["dose"]),
        ("alphabetical", lambda table: counted_fit(table, sorted(RASHES)).coef["dose"]),
        ("odds ratio", lambda table: np.exp(counted_fit(table).coef["dose"])),
        ("whole fit", counted_fit),
        ("no order of its own", lambda table: ow.fit("rash ~ dose", table, weights="patients").coef["dose"]),
    ],
}
