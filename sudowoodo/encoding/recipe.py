"""Every part of the method that can be changed. docs/figures.md has the ablation behind the defaults."""

from dataclasses import dataclass

NGRAM = "ngram"
DEFAULT_TRANSFORMER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "multilingual"
AUTO_DEVICE = "auto"
DEVICES = (AUTO_DEVICE, "cpu", "cuda", "mps")
NICKNAMES = {MULTILINGUAL: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}


@dataclass(frozen=True)
class Recipe:
    """Zero, `False` or an empty tuple switches a part off. `None` takes the value that suits the encoder."""

    encoder: str = NGRAM
    """`"ngram"`, `"multilingual"`, or the name or folder of a Hugging Face model."""
    epochs: int | None = None
    items: int | None = None
    """The most items that an epoch sees."""
    batch_size: int | None = None
    learning_rate: float | None = None
    augmentations: tuple[str, ...] = ("token_del", "span_del", "col_del")
    """Names from `augment.OPERATORS`. Each batch draws one."""
    cutoffs: tuple[str, ...] = ()
    """Any of `"token"`, `"feature"` and `"span"`. Each batch draws one."""
    cutoff_ratio: float = 0.05
    clustered_batches: bool = False
    mined_positives: bool = True
    hard_negatives: bool = True
    """Add each pair's nearest other item to its batch, and mine only the more similar pairs."""
    temperature: float = 0.07
    barlow_weight: float = 0
    """Alpha in Equation 6: 0 is the contrastive loss alone, 1 is Barlow Twins alone."""
    redundancy_weight: float = 3.9e-3
    """Lambda in Equation 5."""
    projector_size: int = 0
    pseudo_labels: bool = True
    device: str | None = None
    """One of `DEVICES`. With `None` or "auto", a Transformer runs on a working accelerator and n-grams on the CPU."""


@dataclass(frozen=True)
class Build:
    """How a Transformer reads items, and how much of it is used and trained. The defaults are for speed on a CPU."""

    headers: bool = False
    """Write `[COL] header [VAL]` before each cell, and not just a comma between two."""
    longest: int = 126
    """In pieces, per item."""
    layers: int | None = None
    """Use only so many of the lowest."""
    frozen_share: float | None = 0.5
    """Of the layers, from the lowest. The embeddings are frozen too, unless this is `None`."""
    dropout: bool = False
    mean_pooling: bool = True
    """Or else the first piece stands for the sequence."""
