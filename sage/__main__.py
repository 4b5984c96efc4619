"""``python -m pairforge``, for a Sage whose scripts are not on the path."""

import sys

from ._cli import main

if __name__ == "__main__":
    sys.exit(main())
