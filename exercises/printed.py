"""How printed statistical tables give Φ and the quantiles, for the marker and for the tables themselves."""

import inspect
import math
from collections.abc import Callable, Collection, Iterator
from contextvars import ContextVar
from functools import cache, partial
from itertools import cycle, product

from exercises.expressions.evaluate import Compiled, run
from exercises.expressions.functions import FUNCTIONS
from exercises.expressions.operators import Function
from exercises.expressions.values import Value, Values
from exercises.numbers import NOISE, round_to
from solver.distributions import normal_cdf, normal_quantile

PHI_DECIMALS = 4
LAST_Z = 3.89  # From 3.90 on, four decimals would print 1.0000 and turn a small p-value into 0.
MAX_TIES = 3  # Broken independently within one formula; any later ones go as these did.
QUANTILE_DECIMALS = {"t_quantile": (3,), "chi2_quantile": (3, 2), "f_quantile": (2,)}

# These two probabilities fall halfway between two entries of the Φ table, so books differ.
_HALFWAY_QUANTILES = {1.645: (1.64, 1.645, 1.65, 1.645), 2.576: (2.57, 2.575, 2.576, 2.58)}


class _Tie(Exception):
    """A z lies halfway between two rows of the table, and no way has been chosen for it."""


_ties: ContextVar[Iterator[float] | None] = ContextVar("ties", default=None)


def run_every_way(compiled: Compiled, values: Values) -> list[Value]:
    """The value of a formula; or, if it meets ties in the table of Φ, one for each way of breaking them."""
    try:
        return [run(compiled, values)]
    except _Tie:
        found = []
        for nudges in product((NOISE, -NOISE), repeat=MAX_TIES):
            token = _ties.set(cycle(nudges))
            try:
                found.append(run(compiled, values))
            finally:
                _ties.reset(token)
        return found


def _phi(z: Value) -> Value:
    if not (isinstance(z, float) and abs(z) <= LAST_Z):
        return normal_cdf(z)
    hundredths = float(z) * 100
    if abs(hundredths % 1 - 0.5) < NOISE:
        if (nudges := _ties.get()) is None:
            raise _Tie
        hundredths += math.copysign(2, z) * next(nudges)
    return _phi_entry(round(hundredths) / 100)


@cache
def _phi_entry(z: float) -> float:
    return round_to(float(normal_cdf(z)), PHI_DECIMALS)


def _upper_tail(z: Value, *, phi: Function) -> Value:
    return phi(-z)


def _z(p: Value, *, reading: int) -> Value:
    z = normal_quantile(p)
    if isinstance(z, float) and (printed := _HALFWAY_QUANTILES.get(round_to(abs(float(z)), 3))):
        return printed[reading] if z > 0 else -printed[reading]
    return round_to(z, 2 + reading % 2)


def _quantile(*arguments: Value, exact: Function, decimals: int) -> Value:
    value = exact(*arguments)
    printed = round_to(value, decimals)
    return value if isinstance(printed, float) and printed == 0 else printed


@cache
def _takes_phi(name: str) -> bool:
    return name in FUNCTIONS and "cdf" in inspect.signature(FUNCTIONS[name]).parameters


def _with_phi(names: Collection[str], phi: Callable[[Value], Value]) -> dict[str, Function]:
    reading: dict[str, Function] = {"normal_cdf": phi, "normal_sf": partial(_upper_tail, phi=phi)}
    return reading | {name: partial(FUNCTIONS[name], cdf=phi) for name in names if _takes_phi(name)}


def table_readings(names: Collection[str]) -> list[dict[str, Function]]:
    """Each way of replacing some of the named functions by a look-up in a printed table."""
    tables: list[list[dict[str, Function]]] = []
    if any(name in ("normal_cdf", "normal_sf") or _takes_phi(name) for name in names):
        tables.append([_with_phi(names, _phi)])
    if "normal_quantile" in names:
        tables.append([{"normal_quantile": partial(_z, reading=reading)} for reading in range(4)])
    for name in QUANTILE_DECIMALS.keys() & names:
        exact = FUNCTIONS[name]
        tables.append([{name: partial(_quantile, exact=exact, decimals=d)} for d in QUANTILE_DECIMALS[name]])
    mixes = product(*([{}, *readings] for readings in tables))
    return [{name: f for reading in mix for name, f in reading.items()} for mix in mixes if any(mix)]
