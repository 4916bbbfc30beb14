import pandas as pd
import pytest

from sudowoodo.cli import main
from sudowoodo.tables.read import read_table


class Command:
    """Runs `sudowoodo` in a scratch folder, as a user would from a shell."""

    def save(self, name, table):
        pd.DataFrame(table).to_csv(name, index=False)
        return name

    def __call__(self, *words):
        main([*words, "--out", "out.csv"])
        return read_table("out.csv", header_row=1)

    def refusal(self, *words):
        """The one line with which the command stops."""
        with pytest.raises(SystemExit) as stop:
            main(list(words) if "--out" in words else [*words, "--out", "out.csv"])
        assert isinstance(stop.value.code, str) and "\n" not in stop.value.code
        return stop.value.code


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Command()
