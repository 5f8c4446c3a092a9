"""The catalogue page of the docs, generated from the library."""

from exercises.folders import find
from exercises.ready_made import ready_made_sets

INTRODUCTION = """# The built-in exercises

Each comes in English, French, Spanish and Czech, with hints, named mistakes and a worked solution. They are listed by
ready-made set, in teaching order. `make catalogue` writes this page from the library."""


def catalogue() -> str:
    lines = [INTRODUCTION]
    for ready_made in ready_made_sets().values():
        lines += [f"\n## {ready_made.titles['en']}\n"]
        lines += ["The whole set runs on one draw for each student.\n"] * ready_made.shared_draw
        lines += ["| Exercise | Topic | What it asks | Parts | Named mistakes |", "|---|---|---|--:|--:|"]
        for definition in map(find, ready_made.exercises):
            words, graph = definition.words["en"], definition.graph
            about = f"**{words.title}**<br>{words.summary}".replace("|", "\\|")
            cells = [f"`{definition.name}`", definition.topic, about, len(graph.parts), len(graph.mistakes)]
            lines.append(f"| {' | '.join(map(str, cells))} |")
    return "\n".join(lines)
