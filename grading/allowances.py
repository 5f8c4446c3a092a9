"""The work that an exercise may take and still be published."""

from dataclasses import dataclass

from exercises.expressions.budget import Budget
from exercises.generator import Draw, draw_together
from exercises.graph import Graph


@dataclass(frozen=True)
class Allowance:
    """What a sound exercise may spend. Live work is allowed more, so that an unlucky draw still succeeds."""

    task: str
    operations: int

    def budget(self) -> Budget:
        return Budget(
            self.operations,
            f"{self.task} takes more than the {self.operations:,} operations allowed; "
            "use shorter lists or fewer fits",
        )


DRAWING = Allowance("drawing one student's numbers", 2_000_000)
MARKING = Allowance("marking one submission", 1_000_000)
SHOWING = Allowance("writing out the texts, data and plots", 1_000_000)


def draw_within_budget(graph: Graph, seed: int) -> Draw:
    return draw_together([graph], seed, budget=DRAWING.budget())[0]
