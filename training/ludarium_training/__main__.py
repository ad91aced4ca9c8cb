"""`python -m ludarium_training` is the `ludarium` command."""

import sys

from ludarium_training.cli import main

if __name__ == "__main__":
    sys.exit(main())
