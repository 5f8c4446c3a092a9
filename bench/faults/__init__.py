"""Real processes under steady submissions, broken in turn. Run it with ``make faults``."""
