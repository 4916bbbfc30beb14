"""Run a scoring script on one data set, with the weights that were fitted without that set's fold.

    python -m tools.prior.evaluate FOLDS DATA/link/abt-buy suite.py DATA link --only abt-buy
    SUDOWOODO="python -m tools.prior.evaluate FOLDS DATA/pairs/beer sudowoodo" score.py pairs DATA/pairs/beer

FOLDS is the directory that `python -m tools.prior.fit --folds` wrote. The script is a file or a module.
"""

import runpy
import sys
from pathlib import Path

from sudowoodo.matching import prior
from tools.prior.folds import get_weights_file


def main() -> None:
    _, folds, data_set, *sys.argv = sys.argv
    prior.WEIGHTS_FILE = get_weights_file(Path(folds), Path(data_set))
    (runpy.run_path if Path(sys.argv[0]).is_file() else runpy.run_module)(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
