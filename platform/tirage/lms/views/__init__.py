"""The pages of launches, of administrators and of instructors."""
