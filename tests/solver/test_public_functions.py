import inspect
import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import solver
from solver import glm, hypothesis_tests, intervals, likelihood, two_gaussians

MODULES = [f"solver.{module.name}" for module in pkgutil.iter_modules(solver.__path__)]
FUNCTIONS = [
    function
    for module in MODULES
    for name, function in inspect.getmembers(import_module(module), inspect.isfunction)
    if function.__module__ == module and not name.startswith("_")
]


def test_names_are_unique_and_documented():
    assert len({function.__name__ for function in FUNCTIONS}) == len(FUNCTIONS)
    assert all(function.__doc__.splitlines()[0].endswith(".") for function in FUNCTIONS)


def test_importing_the_solver_loads_nothing_heavy():
    code = f"import sys, {', '.join(MODULES)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2], text=True)
    assert not {"django", "statsmodels", "scipy.stats", "scipy.optimize"} & set(loaded.split())


def test_a_printed_table_can_stand_in_for_phi():
    table = {-1: 0.16, 1: 0.84, -2: 0.02}.__getitem__
    # By hand: 0.25 × Φ(−2) + 0.75 × Φ(−1).
    assert two_gaussians.gaussian_risk(1, 0, 3, 1, 0.25, cdf=table) == pytest.approx(0.125)
    assert hypothesis_tests.z_p_value(2, cdf=table) == 0.04
    assert hypothesis_tests.z_power_from(-3, 1, -2, "less", cdf=table) == 0.84
    assert glm.inverse_link(1, "probit", cdf=table) == 0.84


@pytest.mark.parametrize(
    "curve",
    [
        lambda v: likelihood.normal_loglik([1, 2, 4], v, 2),
        lambda v: likelihood.normal_loglik([1, 2, 4], 2, v),
        lambda v: likelihood.bernoulli_loglik([0, 1, 1], v),
        lambda v: likelihood.poisson_loglik([0, 1, 4], v),
        lambda v: likelihood.exponential_loglik([0, 1, 4], v),
        lambda v: two_gaussians.best_f1_threshold(0, 2, 1, v),
        lambda v: hypothesis_tests.z_power(v, 1, 20, 0.05),
        lambda v: intervals.wilson_interval(3, 10, v).lower,
    ],
)
def test_an_array_gives_what_its_elements_give(curve):
    singles = [curve(0.2), curve(0.7)]
    assert all(isinstance(value, float) for value in singles)
    assert curve(np.array([0.2, 0.7])) == pytest.approx(singles)
