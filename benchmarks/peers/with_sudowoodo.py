"""Sudowoodo on one set, with its own questions answered from the truth: with_sudowoodo.py SET_FOLDER OUT.csv LABELS"""

import sys
from pathlib import Path

from benchmarks.matching_data import MatchingSet

if __name__ == "__main__":
    data = MatchingSet(Path(sys.argv[1]))
    matcher = data.teach(data.matcher(), int(sys.argv[3]))
    (matcher.matches() if matcher.linking else matcher.clusters()).to_csv(sys.argv[2])
