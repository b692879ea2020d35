import argparse
import os
import random
import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from soak.overload import overload
from soak.storm import storm
from soak.volume import volume


def main():
    parser = argparse.ArgumentParser(prog="python -m soak", description="Exits with 1 if a check fails.")
    parser.add_argument("--minutes", type=float, default=30, help="of random faults; 0 leaves them out")
    parser.add_argument("--kills", type=int, default=20, help="times to kill -9 the agent after those")
    parser.add_argument("--visits", type=int, default=100_000, help="at full speed; 0 leaves them out")
    parser.add_argument("--overload", type=Path, metavar="VIDEO", help="also play it on too many cameras")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a new folder for the logs and samples")
    arguments = parser.parse_args()

    signal.signal(signal.SIGTERM, lambda *_: sys.exit("stopped"))
    for name in [name for name in os.environ if name.startswith("VISITANT_") and name != "VISITANT_MODELS"]:
        del os.environ[name]
    problems = []
    with TemporaryDirectory(prefix="visitant-soak-") as temporary:
        folder = (arguments.keep or Path(temporary)).resolve()
        if arguments.minutes:
            chance = random.Random(arguments.seed)
            problems += storm(folder / "storm", arguments.minutes * 60, arguments.kills, chance)
        if arguments.visits:
            problems += volume(folder / "volume", arguments.visits)
        if arguments.overload:
            problems += overload(folder / "overload", arguments.overload)
    print("\n".join(f"FAILED: {problem}" for problem in problems) or "Every check passed.")
    return bool(problems)


sys.exit(main())
