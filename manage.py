#!/usr/bin/env python
"""Django's own commands. `warraq manage` does the same."""

import sys

from warraq.cli import main

if __name__ == "__main__":
    sys.exit(main(["manage", *sys.argv[1:]]))
