import sys

from dicelab.cli import main

sys.exit(main())
