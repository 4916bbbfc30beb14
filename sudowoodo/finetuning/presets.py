"""What fine-tuning does, and its two presets. Light to import, for the command's help."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

from sudowoodo.encoding.recipe import DEFAULT_TRANSFORMER, NGRAM, Build, Recipe
from sudowoodo.errors import InputError, some_of

BY_SIMILARITY, BY_INSTANT_MODEL = "similarity", "instant model"
EDITS = ("token_del", "span_del", "span_shuffle", "span_repl", "col_del", "col_shuffle", "entry_swap")
INVDA = "invda"
# With no labels, training takes the steps and the pseudo-labels that it would with so many.
USUAL_LABELS = 500


@dataclass(frozen=True)
class Tuning:
    """The defaults are the preset `deep`. docs/figures.md has the measurements behind them."""

    recipe: Recipe = Recipe(DEFAULT_TRANSFORMER, epochs=0)  # noqa: RUF009 (it is frozen)
    """The model, its device, and its contrastive pre-training."""
    build: Build = Build(longest=56, layers=3, frozen_share=0)  # noqa: RUF009
    difference: bool = False
    """Join |Zx - Zy| to the pair's own vector, as in Equation 3."""
    marks: bool = True
    """Tell the model which words the two items share."""
    epochs: int = 2
    """Training takes as many steps as so many passes over the labels alone would..."""
    fewest_examples: int = 2_400
    """...or as it takes to see so many examples."""
    batch_size: int = 16
    learning_rate: float = 3e-4
    pseudo_labels: str | None = BY_INSTANT_MODEL
    multiplier: int = 2
    """Pseudo-labels make the examples so many times the labels, and at least `fewest_examples`."""
    best_epoch: bool = False
    """Keep the pass with the best F1 on the labels, and not the last."""
    folds: int = 3
    """Each of so many models is trained without a share of the labels, which it then judges."""
    stacked: bool = True
    """Advise the instant model, if that helps. Or else take its place."""
    loss: str = "plain"
    """A name from `methods.losses.LOSSES`."""
    operators: tuple[str, ...] = EDITS
    """For a loss that needs augmented examples: `encoding.augment`'s operators, `"entry_swap"` and `"invda"`."""
    generated: bool = False
    """Add pairs that the `writer` makes up for a given label."""
    writer: str = "google-t5/t5-small"
    disagreement: bool = False
    """Ask about the pairs whose augmented views the model judges most differently."""

    def steps(self, labels: int) -> int:
        passes = self.epochs * ceil((labels or USUAL_LABELS) / self.batch_size)
        return max(passes, self.fewest_examples // self.batch_size)

    def pseudo_label_count(self, labels: int) -> int:
        return max((self.multiplier - 1) * (labels or USUAL_LABELS), self.fewest_examples - labels)


DEEP = Tuning()
PAPER = Tuning(
    Recipe(
        "FacebookAI/roberta-base",
        epochs=3,
        items=10_000,
        batch_size=64,
        learning_rate=5e-5,
        augmentations=("token_del",),
        cutoffs=("span",),
        clustered_batches=True,
        mined_positives=False,
        barlow_weight=1e-3,
        projector_size=768,
    ),
    Build(headers=True, frozen_share=None, dropout=True, mean_pooling=False),
    difference=True,
    marks=False,
    epochs=50,
    fewest_examples=0,
    batch_size=64,
    learning_rate=5e-5,
    pseudo_labels=BY_SIMILARITY,
    multiplier=8,
    best_epoch=True,
    folds=1,
    stacked=False,
)
PRESETS = {"deep": DEEP, "paper": PAPER}

# What each option changes, in a `Tuning` or in its recipe.
ABLATIONS: dict[str, dict[str, Any]] = {
    "pretraining": {"recipe": {"epochs": 0}},
    "cutoff": {"recipe": {"cutoffs": ()}},
    "clustering": {"recipe": {"clustered_batches": False}},
    "barlow-twins": {"recipe": {"barlow_weight": 0}},
    "pseudo-labels": {"pseudo_labels": None},
    "difference": {"difference": False},
    "marks": {"marks": False},
}
METHODS: dict[str, dict[str, Any]] = {
    "difference": {"difference": True},
    "entry-swap": {"loss": "augmented", "operators": ("entry_swap",)},
    "span-replacement": {"loss": "augmented", "operators": ("span_repl",)},
    "edits": {"loss": "augmented"},
    "mixup": {"loss": "mixup"},
    "mixda": {"loss": "mixda"},
    "invda": {"loss": "augmented", "operators": (INVDA,)},
    "generation": {"generated": True},
    "rotom": {"loss": "rotom"},
    "uda": {"loss": "uda"},
    "mixmatch": {"loss": "mixmatch"},
    "disagreement": {"disagreement": True},
}


def preset(
    name: str,
    model: str | None = None,
    methods: Iterable[str] = (),
    without: Iterable[str] = (),
    device: str | None = None,
) -> Tuning:
    """A preset, on another Transformer if `model` names one, with some `METHODS` and without some `ABLATIONS`.

    >>> preset("paper", without=["cutoff"]).recipe.cutoffs
    ()
    """
    tuning, added = _look_up(PRESETS, name, "presets"), [_look_up(METHODS, one, "methods") for one in methods]
    if len({changes["loss"] for changes in added if "loss" in changes} - {"augmented"}) > 1:
        raise InputError("give only one of mixup, mixda, rotom, uda and mixmatch: each is a way to compute the loss")
    chosen = tuple(operator for changes in added for operator in changes.get("operators", ()))
    # The operators that are named serve whichever loss is, so the plainest loss goes first.
    added.sort(key=lambda changes: changes.get("loss") != "augmented")
    added.append({"operators": EDITS + chosen if METHODS["edits"] in added else chosen or EDITS})
    if model not in (None, NGRAM):
        added.append({"recipe": {"encoder": model}})
    if device:
        added.append({"recipe": {"device": device}})
    for changes in [*added, *(_look_up(ABLATIONS, one, "parts") for one in without)]:
        tuning = replace(tuning, **{**changes, "recipe": replace(tuning.recipe, **changes.get("recipe", {}))})
    return tuning


def _look_up(known: Mapping[str, Any], name: str, kind: str) -> Any:
    if name not in known:
        raise InputError(f"the {kind} are {some_of(known, most=len(known))}, not {name!r}")
    return known[name]
