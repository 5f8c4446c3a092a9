"""How an action says no."""


class Refusal(Exception):
    """An action was not carried out. Its text is translated, and tells the person why."""
