"""`python -m triplekit`, which is how `accelerate launch -m` starts the command."""

import sys

from triplekit_cli.main import main

sys.exit(main())
