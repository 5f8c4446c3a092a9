"""Keeping Python's garbage collector out of the way of a process that serves."""

import gc


def settle_collector() -> None:
    """What is loaded by now lives as long as the process, so the collector need not look at it again."""
    gc.freeze()
    gc.set_threshold(10_000)
