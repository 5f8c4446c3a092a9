"""Every function that authors may call, by name."""

import importlib
import inspect
import pkgutil
from types import ModuleType

import solver
from exercises.expressions import chance, lists
from exercises.expressions.operators import ELEMENTARY, Function


def public_functions(module: ModuleType) -> dict[str, Function]:
    return {
        name.rstrip("_"): function
        for name, function in vars(module).items()
        if inspect.isfunction(function) and function.__module__ == module.__name__ and name[0] != "_"
    }


SOLVER_MODULES = [
    importlib.import_module(f"solver.{module.name}")
    for module in pkgutil.iter_modules(solver.__path__)
    if module.name[0] != "_"
]

RANDOM = public_functions(chance)
FUNCTIONS = {
    **{name: function for module in SOLVER_MODULES for name, function in public_functions(module).items()},
    **public_functions(lists),
    **ELEMENTARY,
}
