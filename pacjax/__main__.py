import sys

from pacjax.cli import main

sys.exit(main())
