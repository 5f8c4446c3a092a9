#!/usr/bin/env python
"""Django's commands; an installed copy has them as ``tirage manage``."""

import sys

from tirage.cli import main

if __name__ == "__main__":
    main(["manage", *sys.argv[1:]])
