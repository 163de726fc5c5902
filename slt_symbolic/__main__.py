"""`python -m slt_symbolic` is the command `slt`."""

import sys

from slt_symbolic.cli import main

if __name__ == "__main__":
    sys.exit(main())
