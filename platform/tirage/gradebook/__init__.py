"""Grades: the gradebook, overrides, written parts, exports and insight."""
