"""The paper's Equation 3: a linear layer on the pair encoded together, joined with the difference of its items."""

import numpy as np
import torch
from torch import Tensor, nn

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.transformer import TransformerEncoder
from sudowoodo.finetuning.examples import Examples
from sudowoodo.finetuning.marks import MARKS, Marker
from sudowoodo.finetuning.presets import Tuning
from sudowoodo.progress import Progress, Step, silent

PAIRS_AT_ONCE = 256
# That of the embeddings of a BERT's own pieces at the start of its training.
_MARK_DEVIATION = 0.02


class PairNetwork(nn.Module):
    """One output, the log-odds of a match, stands for the equation's softmax over two."""

    def __init__(self, encoder: TransformerEncoder, corpus: Corpus, tuning: Tuning) -> None:
        super().__init__()
        self.encoder, self._difference = encoder, tuning.difference
        self._marker = Marker(corpus) if tuning.marks else None
        self.marks = nn.Embedding.from_pretrained(_MARK_DEVIATION * torch.randn(MARKS, encoder.width), freeze=False)
        self.head = nn.Linear(encoder.width * (2 if tuning.difference else 1), 1)
        nn.init.zeros_(self.head.weight)
        self.to(encoder.device)

    def features(self, examples: Examples) -> Tensor:
        """[examples, width]: Zxy or, twice as wide, Zxy and |Zx - Zy|."""
        first, second = examples.sides
        inputs, added = self.encoder.reader.read(first, second), None
        if self._marker:
            added = self.marks(torch.as_tensor(self._marker(first, second, inputs), device=self.encoder.device))
        together = self.encoder.pooled(inputs, added)
        if not self._difference:
            return together
        items, places = np.unique(examples.pairs, return_inverse=True)
        alone = self.encoder(examples.corpus.take(items))
        return torch.cat([together, (alone[places[:, 0]] - alone[places[:, 1]]).abs()], dim=1)

    def classify(self, features: Tensor) -> Tensor:
        return self.head(features)[:, 0]

    def forward(self, examples: Examples) -> Tensor:
        return self.classify(self.features(examples))

    def targets(self, examples: Examples) -> Tensor:
        return torch.as_tensor(examples.targets, dtype=torch.float32, device=self.encoder.device)

    @torch.inference_mode()
    def log_odds(self, examples: Examples, progress: Progress = silent) -> np.ndarray:
        self.eval()
        found = np.empty(len(examples), np.float32)
        for start in range(0, len(examples), PAIRS_AT_ONCE):
            progress(Step("Judging pairs", start, len(examples)))
            found[start : start + PAIRS_AT_ONCE] = self(examples[start : start + PAIRS_AT_ONCE]).cpu().numpy()
        return found
