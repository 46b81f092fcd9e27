"""python -m claimstream.lab.detection.shipped DATA STEP..."""

import argparse
from pathlib import Path

from ....files.cache import cache_dir
from ....schemas import SetupError
from .build import STEPS
from .corpus import Corpus

parser = argparse.ArgumentParser(description="Rebuild the bundled weights, in place. Run it again to resume.")
parser.add_argument("data", type=Path, help="the folder of public data sets")
parser.add_argument("steps", nargs="+", choices=STEPS)
parser.add_argument("--work", type=Path, default=cache_dir() / "rebuild", help="for teachers and checkpoints")
arguments = parser.parse_args()
try:
    for step in arguments.steps:
        STEPS[step](Corpus(arguments.data), arguments.work)
except SetupError as error:
    parser.exit(2, f"Error: {error}\n")
