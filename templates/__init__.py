"""The pages. A package, so that they ship in the wheel."""
