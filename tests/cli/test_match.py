import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import sudowoodo
from sample_data.make_products import products
from sudowoodo.cli import main
from sudowoodo.tables.read import read_table

LEFT, RIGHT, MATCHES = products(120, seed=4)
LINK = ["match", "left.csv", "right.csv", "--out", "out.csv"]
ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    LEFT.to_csv("left.csv", index=False)
    RIGHT.to_csv("right.csv", index=False)


def run(*words):
    main(words)
    return read_table("out.csv")


def modules_loaded_by(*words):
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from sudowoodo.cli import main"
    script += "; main(sys.argv[1:])"
    return subprocess.run(
        [sys.executable, "-c", script, *words], capture_output=True, text=True, check=True
    ).stdout.split()


def test_without_an_id_column_rows_are_numbered_from_one():
    named, numbered = run(*LINK, "--id", "id"), run(*LINK)
    assert list(named)[:3] == ["left_id", "right_id", "probability"]
    assert LEFT.id.iloc[numbered.left_id.astype(int) - 1].tolist() == named.left_id.tolist()


def test_one_table_gives_every_row_a_cluster():
    found = run("match", "left.csv", "--out", "out.csv", "--id", "id")
    assert list(found) == ["id", "cluster"] and found.id.tolist() == LEFT.id.tolist()


def test_given_pairs_are_each_decided():
    pd.concat([MATCHES, MATCHES.assign(right_id=MATCHES.right_id[::-1].to_numpy())]).to_csv("pairs.csv", index=False)
    found = run(*LINK, "--id", "id", "--pairs", "pairs.csv", "--rho", "0.5")
    assert list(found) == ["left_id", "right_id", "probability", "match"]
    assert (found.match == ["1"] * len(MATCHES) + ["0"] * len(MATCHES)).mean() > 0.9


def test_a_filled_in_sheet_comes_back_as_labels_and_a_project_does_not_train_again():
    in_project = [*LINK, "--id", "id", "--project", "project"]
    run(*in_project, "--ask", "6", "--questions", "sheet.csv")
    sheet = read_table("sheet.csv")
    assert len(sheet) == 6 and (sheet.label == "").all() and {"left: name", "right: description"} <= set(sheet)
    sheet.assign(label=["yes", "no", "", "", "", ""]).to_csv("sheet.csv", index=False)

    assert "torch" not in modules_loaded_by(*in_project, "--labels", "sheet.csv")
    taught = read_table("out.csv")
    assert sheet.merge(taught, how="left").probability[:2].fillna("absent").tolist() == ["1", "absent"]
    pd.testing.assert_frame_equal(run(*in_project, "--labels", "sheet.csv"), taught)
    pd.testing.assert_frame_equal(run(*in_project), taught)


def test_the_same_seed_gives_the_same_file_in_another_process():
    here = run(*LINK, "--seed", "3")
    modules_loaded_by(*LINK, "--seed", "3")
    pd.testing.assert_frame_equal(read_table("out.csv"), here)
    assert not run(*LINK, "--seed", "4").equals(here)


def test_help_loads_no_heavy_library():
    assert not {"numpy", "pandas", "torch"} & set(modules_loaded_by("--help"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--ask", "5"], "--questions"),
        (["--rho", "7"], "between 0 and 1"),
        (["--id", "sku"], "no column 'sku'"),
        (["--labels", "absent.csv"], "absent.csv"),
        (["--encoder", "."], "could not be downloaded or loaded"),
    ],
)
def test_bad_input_is_one_line(words, cause):
    with pytest.raises(SystemExit) as stop:
        main([*LINK, *words])
    assert cause in stop.value.code and "\n" not in stop.value.code and not Path("out.csv").exists()


def test_match_without_labels_imports_no_library_that_it_does_not_use():
    assert not {"sklearn", "transformers", "streamlit", "networkx"} & set(modules_loaded_by(*LINK))


def test_version_is_printed(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"sudowoodo {sudowoodo.__version__}\n"


def test_process_prints_only_its_summary(tiny_transformer):
    command = [sys.executable, "-m", "sudowoodo", *LINK, "--encoder", tiny_transformer, "--device", "cpu"]
    (summary,) = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    assert summary.endswith("out.csv")
