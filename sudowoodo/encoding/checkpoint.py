"""Training that can be stopped at any moment, and taken up again from its last minute."""

import time
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

SECONDS_BETWEEN_SAVES = 30
# Between saves, a large model trains for at least this many times as long as a save takes.
WORK_PER_SAVE = 20


class Checkpoint:
    """Keeps `tensors`, which training changes in place, in a file. They are restored from it at once, if it exists.

    With no `path`, nothing is kept.
    """

    def __init__(self, path: Path | None, tensors: Sequence[Tensor]) -> None:
        self._path, self._tensors = path, {str(place): tensor.detach() for place, tensor in enumerate(tensors)}
        self._due = time.monotonic() + SECONDS_BETWEEN_SAVES
        self.steps_done = 0
        if path and path.exists():
            saved = load_file(path)
            self.steps_done = int(saved["steps"])
            for name, tensor in self._tensors.items():
                tensor.copy_(saved[name])

    def reach(self, steps: int, last: bool = False) -> None:
        """Tell that so many steps are done. The last is always saved."""
        self.steps_done, start = steps, time.monotonic()
        if self._path and (last or start >= self._due):
            write_whole({**self._tensors, "steps": torch.tensor(steps)}, self._path)
            self._due = time.monotonic() + max(SECONDS_BETWEEN_SAVES, WORK_PER_SAVE * (time.monotonic() - start))


def write_whole(tensors: dict[str, Tensor], path: Path) -> None:
    """A process that is killed meanwhile leaves the file as it was."""
    path.parent.mkdir(exist_ok=True)
    draft = path.with_suffix(".draft")
    save_file(tensors, draft)
    draft.replace(path)
