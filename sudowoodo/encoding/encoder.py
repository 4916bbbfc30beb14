"""What pre-training asks of an encoder."""

from abc import ABC, abstractmethod
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.cutoff import Cutoff
from sudowoodo.encoding.devices import report_out_of_memory
from sudowoodo.encoding.search import packed
from sudowoodo.progress import Progress, Step, silent


class Encoder(nn.Module, ABC):
    """Turns items into vectors whose cosine says how alike the items are."""

    width: int
    multilingual = False
    # What suits this encoder, wherever the recipe says `None`.
    epochs: int
    items: int
    batch_size: int
    learning_rate: float
    embedding_batch_size: int

    @abstractmethod
    def forward(self, batch: Corpus, cutoff: Cutoff | None = None) -> Tensor:
        """[items, width], not normalised."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write the weights, as safetensors, into a folder that exists."""

    def readable(self, corpus: Corpus) -> Corpus:
        """The same items, shortened if the encoder cannot read them whole."""
        return corpus

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @report_out_of_memory()
    @torch.inference_mode()
    def embed(self, corpus: Corpus, progress: Progress = silent, pack: bool = False) -> np.ndarray:
        """A unit vector for each item, and zeros for a blank one. With `pack`, as `search.packed` gives them."""
        self.eval()
        vectors = np.zeros((len(corpus), self.width), np.int8 if pack else np.float32)
        # Items of like length share a batch, which spares a Transformer most of its padding.
        order = np.argsort(corpus.character_counts(), kind="stable")[(corpus.lengths == 0).sum() :]
        for start in range(0, len(order), self.embedding_batch_size):
            progress(Step("Embedding", start, len(order)))
            items = order[start : start + self.embedding_batch_size]
            batch = functional.normalize(self(corpus.take(items)), dim=1).cpu().numpy()
            vectors[items] = packed(batch) if pack else batch
        return vectors
