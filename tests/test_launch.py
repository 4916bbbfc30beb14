import sys

import pytest

import launch


@pytest.fixture
def installer(tmp_path, monkeypatch):
    """Records the steps of an install. `statuses` holds the exit status of each pip call to come."""
    steps, statuses = [], []

    def create_environment(directory, **options):
        directory.mkdir(exist_ok=True)
        steps.append("clear" if options["clear"] else "create")

    def run_program(*arguments):
        steps.append(arguments[-1])
        return statuses.pop(0) if statuses else 0

    (tmp_path / "requirements.txt").write_text("numpy==2")
    monkeypatch.setattr(launch, "ROOT", tmp_path)
    monkeypatch.setattr(launch, "ENVIRONMENT", tmp_path / ".venv")
    monkeypatch.setattr(launch.venv, "create", create_environment)
    monkeypatch.setattr(launch, "run_program", run_program)
    return steps, statuses


def test_older_python_gets_one_line(monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 11, 7))
    with pytest.raises(SystemExit, match=r"^Sudowoodo needs Python 3\.15 or later; this is 3\.11\.$"):
        launch.main()


def test_finished_install_is_reused_until_the_pins_change(installer):
    steps, _ = installer
    for name in ("requirements.txt", "requirements.txt", "requirements-dev.txt", "requirements.txt"):
        launch.install_requirements(name)
    (launch.ROOT / "requirements.txt").write_text("numpy==3")
    launch.install_requirements("requirements.txt")
    assert steps == ["clear", "requirements.txt", "requirements-dev.txt", "requirements.txt"]


def test_failed_install_is_replaced_by_the_next_run(installer):
    steps, statuses = installer
    statuses += [0, 1]
    launch.install_requirements("requirements.txt")
    with pytest.raises(SystemExit, match="run this again"):
        launch.install_requirements("requirements-dev.txt")
    launch.install_requirements("requirements.txt")
    assert steps[-2:] == ["clear", "requirements.txt"]


def test_environment_of_another_python_is_replaced(installer, monkeypatch):
    steps, _ = installer
    launch.install_requirements("requirements.txt")
    monkeypatch.setattr(sys, "version", "3.16.0")
    launch.install_requirements("requirements.txt")
    assert steps.count("clear") == 2
