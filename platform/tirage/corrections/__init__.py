"""Fixing a live exercise: regrades, and students' reports of problems."""
