"""Any Hugging Face Transformer as an encoder, of single items or of pairs read together."""

import json
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from sudowoodo.encoding.corpus import Corpus
from sudowoodo.encoding.cutoff import Cutoff
from sudowoodo.encoding.encoder import Encoder
from sudowoodo.encoding.pieces import Inputs, Reader
from sudowoodo.encoding.pretrained import load_pretrained
from sudowoodo.encoding.recipe import MULTILINGUAL, Build
from sudowoodo.progress import Progress, silent

READING_FILE = "reading.json"
# Sequences of like length are run together, about so many pieces at a time. That spares a CPU most of the padding.
BUCKET_PIECES = {"cpu": 768, "cuda": 32_768}


class TransformerEncoder(Encoder):
    epochs = 2
    items = 2_000
    batch_size = 32
    learning_rate = 2e-4  # Above the usual rate, since only the upper layers learn.
    embedding_batch_size = 256

    def __init__(self, name: str, build: Build = Build(), written: Mapping[str, str] | None = None) -> None:  # noqa: B008
        super().__init__()
        self.tokenizer, self.model = load_pretrained(name, "AutoModel")
        self.width, self.build, self.multilingual = self.model.config.hidden_size, build, name == MULTILINGUAL
        self.reader = Reader(self.tokenizer, build, written or {})
        layers = max((part for part in self.model.modules() if isinstance(part, nn.ModuleList)), key=len)
        if build.layers and build.layers < len(layers):
            del layers[build.layers :]
            self.model.config.num_hidden_layers = build.layers
        if build.frozen_share is not None:
            self.model.requires_grad_(False)
            layers[int(build.frozen_share * len(layers)) :].requires_grad_(True)

    @classmethod
    def load(cls, folder: Path) -> Self:
        reading = json.loads((folder / READING_FILE).read_text())
        encoder = cls(str(folder), Build(**reading["build"]), reading["written"])
        encoder.multilingual = reading["multilingual"]
        return encoder

    def train(self, mode: bool = True) -> Self:
        return super().train(mode and self.build.dropout)

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        reading = {"build": vars(self.build), "written": self.reader.written, "multilingual": self.multilingual}
        (folder / READING_FILE).write_text(json.dumps(reading))

    def readable(self, corpus: Corpus) -> Corpus:
        return self.reader.shortened(corpus)

    def embed(self, corpus: Corpus, progress: Progress = silent, pack: bool = False) -> np.ndarray:
        return super().embed(self.readable(corpus), progress, pack)

    def forward(self, batch: Corpus, cutoff: Cutoff | None = None) -> Tensor:
        return self.pooled(self.reader.read(batch), cutoff=cutoff)

    def pooled(self, inputs: Inputs, added: Tensor | None = None, cutoff: Cutoff | None = None) -> Tensor:
        """[sequences, width]. `added`, [sequences, longest, width], goes on top of the pieces' embeddings."""
        device, vectors = self.device, []
        order = np.argsort(-inputs.lengths, kind="stable")
        if cutoff:
            positions, features = (self._tensor(mask) for mask in cutoff.masks(inputs.ids.shape[1], self.width))
        with mixed_precision(device):
            for rows in _buckets(order, inputs.lengths, BUCKET_PIECES.get(device.type, BUCKET_PIECES["cpu"])):
                length = inputs.lengths[rows[0]]
                embeddings = self.model.get_input_embeddings()(self._tensor(inputs.ids[rows, :length]))
                if added is not None:
                    embeddings = embeddings + added[rows, :length]
                if cutoff:
                    embeddings = embeddings * positions[:length, None] * features
                present = self._tensor(np.arange(length) < inputs.lengths[rows, None])
                vectors.append(self._pool(embeddings, present, inputs.segments[rows, :length]))
        return torch.cat(vectors)[np.argsort(order)]

    def _pool(self, embeddings: Tensor, present: Tensor, segments: np.ndarray) -> Tensor:
        given = {"token_type_ids": self._tensor(segments)} if segments.any() else {}
        states = self.model(inputs_embeds=embeddings, attention_mask=present, **given).last_hidden_state.float()
        if not self.build.mean_pooling:
            return states[:, 0]
        return (states * present[..., None]).sum(dim=1) / present.sum(dim=1, keepdim=True)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.device)


def mixed_precision(device: torch.device) -> AbstractContextManager:
    return torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device.type))


def _buckets(longest_first: np.ndarray, lengths: np.ndarray, pieces: int) -> Iterator[np.ndarray]:
    while len(longest_first):
        bucket, longest_first = np.split(longest_first, [max(1, pieces // lengths[longest_first[0]])])
        yield bucket


@lru_cache
def _has_bfloat16(device_type: str) -> bool:
    """Emulated, it is slower than float32."""
    if device_type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device_type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
