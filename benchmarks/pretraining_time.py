"""The time that the Pre-train page promises, beside the time that the job takes.

python -m benchmarks.pretraining_time DATASETS/link/abt-buy ... [--encoder NAME]
"""

import argparse
import tempfile
import time
from pathlib import Path

from benchmarks.audit import new_project
from sudowoodo.encoding.recipe import NGRAM, Recipe
from sudowoodo.project import jobs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--encoder", default=NGRAM)
    args = parser.parse_args()
    for data in args.sets:
        with tempfile.TemporaryDirectory() as scratch:
            project = new_project(data, Path(scratch))
            project.recipe = Recipe(encoder=args.encoder)
            promised, start = project.pretraining_seconds(project.recipe), time.perf_counter()
            jobs.start(project, "pretrain")
            while (job := jobs.status(project, "pretrain")) and job.state == jobs.RUNNING:
                time.sleep(0.2)
            print(f"{data.name}: promised {promised:.0f} s, {job and job.state} in {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    main()
