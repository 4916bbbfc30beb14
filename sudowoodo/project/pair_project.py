"""A project whose task decides about pairs: keeps a `PairTask`'s prepared state, labels and settings."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

import pandas as pd

from sudowoodo.encoding import cost
from sudowoodo.encoding.recipe import Recipe
from sudowoodo.finetuning.presets import preset
from sudowoodo.progress import Progress, silent
from sudowoodo.project import deeper, files
from sudowoodo.project.answers import IMPORT, PAIR, Answers
from sudowoodo.project.store import Project
lazy from sudowoodo.pairing.maps import umap_layouts
lazy from sudowoodo.pairing.task import PairTask

DEFAULT_THRESHOLD = 0.5
OPEN_AUDIT_SETTING = "open_audit"
ROUND_PREFIX = "round-"


class PairProject[Task: PairTask](Project, ABC):
    """A subclass says how its task is built from what is stored."""

    RECIPE: ClassVar[Recipe] = Recipe()
    PREPARED_FROM: ClassVar[tuple[str, ...]] = ("recipe", "seed", "training_run")
    """The settings which, like the tables, make the prepared state stale when they change."""
    DECIDED_BY: ClassVar[dict[str, object]] = {"rho": None, "threshold": DEFAULT_THRESHOLD}
    """The settings that are attributes of a prepared task, with their defaults."""

    @abstractmethod
    def build(self) -> Task:
        """The task on the stored tables and `PREPARED_FROM` settings, not yet prepared or taught."""

    @property
    def linking(self) -> bool:
        return False

    @property
    def answers(self) -> Answers:
        return Answers(self, self.linking)

    @property
    def recipe(self) -> Recipe:
        """The setting `recipe` holds only the fields that differ from `RECIPE`. The device is a setting apart."""
        changes = {"device": self.get("device"), **self.get("recipe", {})}
        changes.update({name: tuple(value) for name, value in changes.items() if isinstance(value, list)})
        return replace(self.RECIPE, **changes)

    @recipe.setter
    def recipe(self, recipe: Recipe) -> None:
        defaults = vars(self.RECIPE)
        changes = {name: value for name, value in vars(recipe).items() if value != defaults[name]}
        self.update(device=changes.pop("device", None), recipe=changes or None)

    @property
    def edition(self) -> str:
        """Names the tables and settings as they are now. Ids mean the same items for as long as it stays the same."""
        return self.fingerprint(*self.PREPARED_FROM)

    @property
    def prepared(self) -> bool:
        return self.prepared_folder(self.edition).is_dir()

    def load(self, progress: Progress = silent, labels: pd.DataFrame | None = None, author: str = "") -> Task:
        """The task, taught every stored label after any new `labels` have been added.

        It is prepared here only if no earlier call did so for the same tables and settings.
        """
        if self.get(OPEN_AUDIT_SETTING, {}).get("edition") not in (None, self.edition):
            self.close_audit()
        with self.database.transaction(write=False):
            edition, task = self.edition, self.build()
            self.update_task(task)
        if labels is not None:
            self.add_labels(task, labels, author)
        if not self.prepare_once(edition, partial(_prepare_into, task, progress)):
            task.load(self.prepared_folder(edition) / self.find_encoder_round(edition))
        return task

    def find_encoder_round(self, edition: str) -> str:
        """The subdirectory of the latest round of retraining that was kept, or "" for pre-training's own state."""
        return max((path.name for path in self.prepared_folder(edition).glob(f"{ROUND_PREFIX}*")), default="")

    def close_audit(self) -> None:
        """End the open audit, counted or not. Its answers become labels."""
        with self.transaction():
            self.answers.release_audit()
            self.update(**{OPEN_AUDIT_SETTING: None})

    def start_afresh(self) -> None:
        """Make the prepared state stale, so that pre-training runs again and learns from the labels so far."""
        self.update(training_run=self.get("training_run", 0) + 1)

    def pretraining_seconds(self, recipe: Recipe) -> float:
        """A rough guess, for this machine. Unless a subclass knows better, each row of a table is an item."""
        return cost.pretraining_seconds(recipe, sum(table.row_count for table in self.tables().values()))

    def pretrain(self, progress: Progress) -> None:
        """A job: make the prepared state."""
        self.load(progress)

    def train_deeper(self, progress: Progress, model: str | None = None) -> None:
        """A job: fine-tune a Transformer on the labels so far. If it is stopped, the next goes on from there."""
        deeper.train(self, self.load(progress), preset("deep", model, device=self.recipe.device), progress)

    def draw_map(self, progress: Progress) -> None:
        """A job: lay the items out in a plane with UMAP, as the encoder saw them before and after pre-training."""
        path = self.map_path
        layouts = umap_layouts(self.load(progress), progress)
        with files.appearing(path) as draft:
            layouts.to_parquet(draft)

    @property
    def map_path(self) -> Path:
        return self.prepared_folder(self.edition) / "map.parquet"

    def fields(self, task: Task) -> Sequence[tuple[Sequence[str], Sequence[str]]]:
        """Which left columns to show beside which right ones, where their names do not say it."""
        return ()

    def revision(self) -> tuple:
        """Cheap to ask for, and different whenever `update_task` would change something."""
        with self.database.transaction(write=False):
            return (*self.answers.revision(), *map(self.get, self.DECIDED_BY), str(self.get(deeper.SUMMARY)))

    def update_task(self, task: Task) -> None:
        """Give the task the labels, `DECIDED_BY` settings and fine-tuned scores that are stored now."""
        labels = within(task, self.answers.labels())
        if self._by_pair(labels) != self._by_pair(task.labels):
            task.forget(task.labels[PAIR])
            task.teach(labels, strict=False)
        for name, default in self.DECIDED_BY.items():
            if (value := self.get(name, default)) != getattr(task, name):
                setattr(task, name, value)
        deeper.give(self, task)

    def add_labels(self, task: Task, labels: pd.DataFrame, author: str) -> int:
        """Teach the task a file of labels, keep those that are news, and count them. A bad line keeps none.

        A label that an earlier file gave is no news, even if someone has changed it since.
        """
        answers, before = self.answers, self._by_pair(task.labels)
        history = answers.history()
        imported = self._by_pair(history[history.origin == IMPORT])
        task.teach(self._with_current_ids(labels, before))
        taught = task.labels
        news = [label not in (before.get(pair), imported.get(pair)) for pair, label in self._by_pair(taught).items()]
        added = answers.add(taught.loc[news], author, IMPORT)
        self.update_task(task)
        return len(added)

    def _with_current_ids(self, labels: pd.DataFrame, known: dict[tuple[str, str], int]) -> pd.DataFrame:
        """A file that was given before its rows were renumbered still means the same records."""
        answers = self.answers
        moved = {given: now for given, now in answers.moved().items() if given not in known}
        if not moved or not set(PAIR) <= set(labels.columns):
            return labels
        current = pd.Series([moved.get(pair, pair) for pair in answers.keys(labels.astype(str))], labels.index).dropna()
        return labels.loc[current.index].assign(left_id=current.str[0], right_id=current.str[1])

    def _by_pair(self, labels: pd.DataFrame) -> dict[tuple[str, str], int]:
        return dict(zip(self.answers.keys(labels), labels.label.tolist(), strict=True))


def within(task: PairTask, pairs: pd.DataFrame) -> pd.DataFrame:
    """The pairs of which the task has both items."""
    return pairs[(task.left_ids.get_indexer(pairs.left_id) >= 0) & (task.right_ids.get_indexer(pairs.right_id) >= 0)]


def _prepare_into(task: PairTask, progress: Progress, folder: Path) -> None:
    task.prepare(progress)
    task.save(folder)
