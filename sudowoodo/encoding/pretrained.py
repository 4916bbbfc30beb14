"""Loading of Hugging Face models from a directory, the local cache or the Hub."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
lazy import transformers
lazy from httpx2 import HTTPError
lazy from huggingface_hub import constants as hub_constants
lazy from huggingface_hub.utils import logging as hub_logging
lazy from safetensors import SafetensorError

from sudowoodo.encoding.recipe import NICKNAMES
from sudowoodo.errors import InputError


def load_pretrained(name: str, auto_class: str) -> tuple[Any, Any]:
    """A tokenizer, and a model of the transformers class `auto_class`. A cached model needs no connection."""
    # Otherwise transformers posts the name of a model without safetensors weights to a conversion service.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    # The client's telemetry makes a request even when only local files are read.
    hub_constants.HF_HUB_DISABLE_TELEMETRY = True
    hub_logging.set_verbosity_error()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name = NICKNAMES.get(name, name)
    if not Path(name).is_dir():
        with suppress(InputError):
            return _load_files(name, auto_class, local_files_only=True)
    return _load_files(name, auto_class, local_files_only=False)


def _load_files(name: str, auto_class: str, local_files_only: bool) -> tuple[Any, Any]:
    options = {"trust_remote_code": False, "local_files_only": local_files_only}
    try:
        # One request fails sooner than the tokenizer's several, and its result spares them theirs.
        config = transformers.AutoConfig.from_pretrained(name, **options)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, config=config, **options)
        model = getattr(transformers, auto_class).from_pretrained(
            name, config=config, use_safetensors=True, dtype=torch.float32, **options
        )
    except (OSError, ValueError, HTTPError, SafetensorError) as error:
        raise InputError(
            f"The model {name!r} could not be downloaded or loaded. Check its name and the connection, "
            "give a folder that holds the model, or use the encoder 'ngram', which needs no download."
        ) from error
    # Without its files, a tokenizer is built from the special tokens and at most a word separator.
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
        raise InputError(f"The model {name!r} has no tokenizer files, such as tokenizer.json: save them beside it.")
    return tokenizer, model
