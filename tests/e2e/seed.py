"""Where the tests' random choices start. `./dev test deep` draws it afresh."""

import os

SEED = int(os.environ.get("TEST_SEED", "1"))
