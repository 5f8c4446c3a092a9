"""The Φ, t, χ² and F tables that the site serves, to the digits that the marker expects of them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from exercises.numbers import fixed, localised, trimmed
from exercises.printed import LAST_Z, PHI_DECIMALS, QUANTILE_DECIMALS
from solver.distributions import chi2_quantile, f_quantile, normal_cdf, normal_quantile, t_quantile

DEGREES = [*range(1, 61), 70, 80, 90, 100, 120]
T_ORDERS = [0.8, 0.9, 0.95, 0.975, 0.99, 0.995, 0.999, 0.9995]
CHI2_ORDERS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.9, 0.95, 0.975, 0.99, 0.995]
F_ORDERS = [0.9, 0.95, 0.975, 0.99]
F_NUMERATORS = [*range(1, 11), 12, 15, 20, 30]


class PrintedTable(NamedTuple):
    columns: list[str]
    rows: list[tuple[str, list[str]]]
    order: str = ""  # The probability, where one table holds one quantile.


def _cells(values: Sequence, decimals: int, language: str) -> list[str]:
    return [localised(fixed(float(value), decimals), language) for value in values]


def _heads(values: Sequence[float], language: str) -> list[str]:
    return [localised(trimmed(value), language) for value in values]


def _normal(language: str) -> list[PrintedTable]:
    hundredths = [digit / 100 for digit in range(10)]
    tenths = [digit / 10 for digit in range(int(LAST_Z * 10) + 1)]
    rows = [_cells([normal_cdf(z + more) for more in hundredths], PHI_DECIMALS, language) for z in tenths]
    return [
        PrintedTable(
            _cells(hundredths, 2, language), list(zip(_cells(tenths, 1, language), rows, strict=True))
        )
    ]


def _student(language: str) -> list[PrintedTable]:
    decimals = QUANTILE_DECIMALS["t_quantile"][0]
    rows = [(str(df), _cells([t_quantile(p, df) for p in T_ORDERS], decimals, language)) for df in DEGREES]
    rows.append(("∞", _cells([normal_quantile(p) for p in T_ORDERS], decimals, language)))
    return [PrintedTable(_heads(T_ORDERS, language), rows)]


def _chi_square(language: str) -> list[PrintedTable]:
    decimals = QUANTILE_DECIMALS["chi2_quantile"][0]
    rows = [
        (str(df), _cells([chi2_quantile(p, df) for p in CHI2_ORDERS], decimals, language)) for df in DEGREES
    ]
    return [PrintedTable(_heads(CHI2_ORDERS, language), rows)]


def _fisher(language: str) -> list[PrintedTable]:
    decimals = QUANTILE_DECIMALS["f_quantile"][0]
    return [
        PrintedTable(
            _heads(F_NUMERATORS, language),
            [
                (str(df), _cells([f_quantile(p, top, df) for top in F_NUMERATORS], decimals, language))
                for df in DEGREES
            ],
            order,
        )
        for p, order in zip(F_ORDERS, _heads(F_ORDERS, language), strict=True)
    ]


TABLES: dict[str, Callable[[str], list[PrintedTable]]] = {
    "normal": _normal,
    "t": _student,
    "chi-square": _chi_square,
    "f": _fisher,
}
