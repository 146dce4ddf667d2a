"""These tests use the tables that those of the engine use."""

import sys
from pathlib import Path

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("core", "references")]
