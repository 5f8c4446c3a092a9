"""Instructors' own exercises: the editor, publishing, import and export."""
