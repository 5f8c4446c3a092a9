"""Courses, their people and their sets, and the way from an opened exercise to a score."""
