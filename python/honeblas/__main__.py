"""`python -m honeblas` is the `hone` command."""

import sys

from ._command import main

sys.exit(main())
