"""What can go wrong with an exercise, in words that its author can act on."""


class ExerciseError(ValueError):
    """An exercise cannot be loaded, drawn, worked or shown."""


class ExpressionError(ExerciseError):
    """An expression cannot be parsed, or has no value."""


class TooMuchWork(ExerciseError):
    """An exercise has used up its budget. No other route or draw is tried after this."""
