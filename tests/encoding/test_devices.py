import warnings

import pandas as pd
import pytest
import torch

from sudowoodo import InputError, Recipe
from sudowoodo.encoding import devices
from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.devices import select_device
from sudowoodo.encoding.pretrain import pretrain
from sudowoodo.encoding.trainer import Trainer

CORPUS = Corpus.from_cells(pd.DataFrame({"name": ["red fox", "red foxes", "grey owl", "barn owl"]}))


@pytest.fixture(autouse=True)
def clear_selection():
    select_device.cache_clear()
    yield
    select_device.cache_clear()


def test_cpu_job_does_not_initialise_cuda(monkeypatch, tiny_transformer):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "_lazy_init", lambda: pytest.fail("CUDA was initialised"))
    for recipe in (Recipe(), Recipe(tiny_transformer, device="cpu")):
        assert pretrain(CORPUS, recipe).device.type == "cpu"


@pytest.mark.parametrize(("failure", "expected", "notice_count"), [(None, "cuda", 0), ("no kernel image", "cpu", 1)])
def test_auto_selects_an_accelerator_only_if_it_works(failure, expected, notice_count, monkeypatch, caplog):
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("cuda"))
    monkeypatch.setattr(devices, "_probe_device", lambda _: failure)
    assert select_device("auto").type == select_device("auto").type == expected
    assert len(caplog.messages) == notice_count


def test_auto_reports_an_outdated_driver_in_one_line(monkeypatch, caplog):
    warning = "The driver is too old. Please update it.\nMore details"
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: warnings.warn(warning, stacklevel=1))
    assert select_device(None).type == "cpu"
    assert caplog.messages == ["The GPU cannot be used (The driver is too old), so the CPU is used."]


@pytest.mark.parametrize("name", ["cuda:99", "abacus"])
def test_unusable_device_is_an_input_error(name):
    with pytest.raises(InputError, match=f"^the device '{name}' cannot be used .*'cpu'$"):
        pretrain(CORPUS, Recipe(device=name))


@pytest.mark.parametrize("error", [torch.OutOfMemoryError("CUDA out of memory"), RuntimeError("MPS out of memory")])
def test_out_of_memory_is_an_input_error(error, monkeypatch):
    def raise_error(*_):
        raise error

    monkeypatch.setattr(Trainer, "step", raise_error)
    with pytest.raises(InputError, match="GPU ran out of memory"):
        pretrain(CORPUS, Recipe())
