"""Kill the command, a job and the server at random moments, and check the project after each.

    python -m tests.faults.kills [--rounds 35] [--seed 0] [match] [add] [repair] [job] [server]

The test suite runs a few rounds of each. Linux or macOS.
"""

import argparse
import multiprocessing
import os
import re
import signal
import tempfile
import time
from collections import Counter
from itertools import combinations
from pathlib import Path
from random import Random

import pandas as pd

from sample_data.make_customers import customers
from sudowoodo.cli import main as sudowoodo
from sudowoodo.project import jobs
from sudowoodo.project.matching import MatchingProject
from sudowoodo.project.repairing import RepairProject
from sudowoodo.tables.read import read_table
from sudowoodo.tables.write import write_table

RECORDS, _ = customers(400)
LABELS_PER_CALL = ROWS_PER_CALL = 20
# Past the end of the work, so that some rounds finish and leave something to lose.
LATEST_KILL = 1.3


def reopened(folder, kind=MatchingProject):
    project = kind(folder)
    assert project.database.rows("PRAGMA integrity_check") == [("ok",)]
    return project


def labelled_records(project):
    """Each label, by the records that it is about and not by their row numbers."""
    names = dict(enumerate(project.table("left").id, 1))
    labels = project.answers.labels()
    return {frozenset([names[int(a)], names[int(b)]]) for a, b in zip(labels.left_id, labels.right_id, strict=True)}


def call(words, seconds=None):
    """Run the command, killing it after `seconds`. Its imports are done beforehand, so the kill falls on its work."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["sudowoodo.matching.matcher", "sudowoodo.encoding.ngram", "torch._dynamo"])
    process = context.Process(target=sudowoodo, args=(list(map(str, words)),))
    process.start()
    started = time.perf_counter()
    process.join(seconds)
    process.kill()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode == 0, time.perf_counter() - started


def kill_match(folder, rounds, rng):
    """Each call brings new labels, and every other one the table in a new order."""
    table, out, outcomes = RECORDS, folder / "out.csv", Counter()
    words = ["match", folder / "table.csv", "--project", folder / "project", "--out", out]
    write_table(table, folder / "table.csv")
    longest = {True: call(words)[1], False: call(words)[1]}
    unused, kept = list(combinations(range(len(table)), 2)), set()
    rng.shuffle(unused)
    for number in range(rounds + 1):
        if reordered := number % 2 == 1:
            table = table.sample(frac=1, random_state=number)
            write_table(table, folder / "table.csv")
        rows = [unused.pop() for _ in range(LABELS_PER_CALL)]
        given = {frozenset(table.id.iloc[list(pair)]) for pair in rows}
        write_table((pd.DataFrame(rows, columns=["left_id", "right_id"]) + 1).assign(label=0), folder / "labels.csv")
        seconds = rng.uniform(0, LATEST_KILL * longest[reordered]) if number < rounds else None
        finished, _ = call([*words, "--labels", folder / "labels.csv"], seconds)
        stored = labelled_records(reopened(folder / "project"))
        assert stored == kept | given or (stored == kept and not finished)
        assert len(read_table(out)) == len(table)
        outcomes["finished" if finished else "killed after saving" if stored != kept else "killed before saving"] += 1
        kept = stored
    return outcomes


def kill_add(folder, rounds, rng):
    """Each call brings a few rows. One that was killed is made again, and then the changes must add up."""
    project, out, outcomes = folder / "project", folder / "out.csv", Counter()
    table = customers(len(RECORDS) + ROWS_PER_CALL * (rounds + 1))[0]
    write_table(table[: len(RECORDS)], folder / "table.csv")
    call(["match", folder / "table.csv", "--id", "id", "--project", project, "--out", out])
    held, words, longest = dict(read_table(out).values), ["add", folder / "new.csv", "--project", project], None
    for start in range(len(RECORDS), len(table), ROWS_PER_CALL):
        write_table(table[start : start + ROWS_PER_CALL], folder / "new.csv")
        finished, taken = call([*words, "--out", out], longest and rng.uniform(0, LATEST_KILL * longest))
        stored, longest = len(reopened(project).table("left")), longest or taken
        assert reopened(project).prepared and (stored == start + ROWS_PER_CALL or (stored == start and not finished))
        outcomes["finished" if finished else "killed after saving" if stored > start else "killed before saving"] += 1
        assert finished or call([*words, "--out", out])[0]
        held |= dict(read_table(out)[["id", "cluster"]].values)
        assert held == dict(reopened(project).load().clusters().astype(str).values)
    return outcomes


def kill_repair(folder, rounds, rng):
    """Each call brings one more corrected row, which is a decision on each of its cells."""
    table, out, outcomes, kept = RECORDS.head(rounds + 50), folder / "out.csv", Counter(), 0
    words = ["repair", folder / "table.csv", "--project", folder / "project", "--out", out]
    write_table(table, folder / "table.csv")
    call(words)
    longest = call(words)[1]
    for number in range(rounds + 1):
        write_table(table.iloc[[number]].assign(city="Elsewhere", _row=number + 1), folder / "examples.csv")
        seconds = rng.uniform(0, LATEST_KILL * longest) if number < rounds else None
        finished, taken = call([*words, "--examples", folder / "examples.csv"], seconds)
        stored = len(reopened(folder / "project", RepairProject).ledger().history())
        assert stored == kept + table.shape[1] or (stored == kept and not finished)
        assert read_table(out).shape == table.shape
        outcomes["finished" if finished else "killed after saving" if stored != kept else "killed before saving"] += 1
        kept, longest = stored, max(longest, taken)
    return outcomes


def kill_job(folder, rounds, rng):
    """Each job pre-trains anew. The clock starts at its first report, when Python has started."""
    project, outcomes, longest = MatchingProject.at(folder / "project"), Counter(), None
    project.keep_tables(RECORDS)
    project.answers.add(pd.DataFrame({"left_id": ["1"], "right_id": ["2"], "label": [1]}), "someone", "import")
    for number in range(rounds + 1):
        project.update(seed=number)
        jobs.start(project, "pretrain")
        wait_for(lambda: jobs.status(project, "pretrain") != jobs.Job(jobs.RUNNING))
        started = time.perf_counter()
        deadline = started + rng.uniform(0, LATEST_KILL * longest) if longest else float("inf")
        wait_for(lambda deadline=deadline: not is_running(project) or time.perf_counter() > deadline)
        with project.database.transaction(write=False):  # The job cannot end, and free its pid, meanwhile.
            if is_running(project):
                os.kill(project.database.rows("SELECT pid FROM jobs")[0][0], signal.SIGKILL)
        wait_for(lambda: not is_running(project))
        longest = longest or time.perf_counter() - started
        state = jobs.status(reopened(project.folder), "pretrain").state
        assert state == jobs.KILLED or (state == jobs.DONE and project.prepared)
        task = project.load()
        assert len(task.labels) == 1 and len(task.clusters()) == len(RECORDS)
        outcomes[state] += 1
    return outcomes


def kill_server(folder, rounds, rng):
    """Someone labels in a browser, and the server dies just after a key press. What the page called saved must be."""
    from tests.app.browser import Server, chromium, new_tab, pair_on_screen, press, settle

    project, outcomes = MatchingProject.at(folder / "project"), Counter()
    project.keep_tables(RECORDS, id_column="id")
    project.load()
    acknowledged, server = set(), Server(folder)
    with chromium() as browser:
        for _ in range(rounds):
            with server:
                tab = new_tab(browser, f"{server.url}/label?project=project")
                for _ in range(rng.randint(1, 3)):
                    acknowledged.add(project.answers.key(*pair_on_screen(tab)))
                    press(tab, "n")
                last = pair_on_screen(tab)
                settle(tab)
                tab.keyboard.press("n")
                time.sleep(rng.uniform(0, 0.2))
            shown = int(re.search(r"(\d+) answers? saved", tab.inner_text("body"))[1])
            tab.close()
            answers = reopened(project.folder).answers
            assert acknowledged <= set(answers.keys(answers.labels())) and answers.count() >= shown
            outcomes["killed after saving" if answers.has(*last) else "killed before saving"] += 1
    return outcomes


def is_running(project):
    return jobs.status(project, "pretrain").state == jobs.RUNNING


def wait_for(condition):
    while not condition():
        time.sleep(0.01)


TRIALS = {"match": kill_match, "add": kill_add, "repair": kill_repair, "job": kill_job, "server": kill_server}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("trials", nargs="*", default=list(TRIALS))
    parser.add_argument("--rounds", type=int, default=35, help="of each trial")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for name in args.trials:
        with tempfile.TemporaryDirectory() as folder:
            print(
                f"{name}: nothing lost;", dict(TRIALS[name](Path(folder), args.rounds, Random(args.seed))), flush=True
            )


if __name__ == "__main__":
    main()
