"""Device selection, and the state that a job on a device has to isolate."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch

from sudowoodo.encoding.recipe import AUTO_DEVICE
from sudowoodo.errors import InputError

_logger = logging.getLogger(__name__)


@cache
def select_device(requested: str | None) -> torch.device:
    """The `requested` device. `None` and "auto" select an accelerator that passes a probe, or else the CPU."""
    if requested not in (None, AUTO_DEVICE):
        if requested != "cpu" and (failure := _probe_device(requested)):
            raise InputError(f"the device {requested!r} cannot be used ({failure}): choose the device 'cpu'")
        return torch.device(requested)
    # With an outdated driver, torch warns and reports no accelerator.
    with warnings.catch_warnings(record=True, action="always") as driver_warnings:
        accelerator = torch.accelerator.current_accelerator(check_available=True)
    failure = _probe_device(accelerator.type) if accelerator else None
    if accelerator and not failure:
        return accelerator
    if failure or driver_warnings:
        cause = failure or _summarize_error(driver_warnings[0].message)
        _logger.warning("The GPU cannot be used (%s), so the CPU is used.", cause)
    return torch.device("cpu")


@contextmanager
def seed_generators(device: torch.device, seed: int) -> Iterator[None]:
    """Seed the generators of the CPU and of `device`, and restore them on exit. No other device is initialised."""
    accelerators = [] if device.type == "cpu" else [device]
    with torch.random.fork_rng(accelerators, device_type=device.type):
        torch.default_generator.manual_seed(seed)
        if accelerators:
            torch.get_device_module(device).manual_seed(seed)
        yield


@contextmanager
def report_out_of_memory() -> Iterator[None]:
    """Convert an accelerator's out-of-memory error to `InputError`. MPS raises a plain `RuntimeError` for it."""
    try:
        yield
    except RuntimeError as error:
        if "out of memory" not in str(error):
            raise
        raise InputError(
            "the GPU ran out of memory: close other programs that use it, or use the device 'cpu'"
        ) from error


def _probe_device(name: str) -> str | None:
    """The reason why a small matrix product fails on the device, if it does. `is_available` runs no kernel."""
    try:
        with warnings.catch_warnings(action="ignore"):
            matrix = torch.ones(2, 2, device=name)
            (matrix @ matrix).sum().item()
    except (RuntimeError, AssertionError, ImportError) as error:  # A build without CUDA fails an assertion.
        return _summarize_error(error)
    return None


def _summarize_error(error: object) -> str:
    return str(error).strip().partition("\n")[0].partition(". ")[0]
