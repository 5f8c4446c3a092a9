"""Exercises outside the site: printed sheets, and Moodle questions."""
