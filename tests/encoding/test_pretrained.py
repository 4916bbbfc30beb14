import os
import shutil
from pathlib import Path

import httpx2
import pytest
from huggingface_hub import constants

from sudowoodo import InputError
from sudowoodo.encoding.pretrained import load_pretrained


@pytest.fixture
def requests(tmp_path, monkeypatch):
    """An empty cache, and a connection on which every request fails. Holds the requests that were tried."""
    tried = []

    def send_request(client, request, **options):
        tried.append(request.url)
        raise httpx2.ProxyError("refused")

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(httpx2.Client, "send", send_request)
    return tried


def test_cached_model_loads_without_a_request(requests, tiny_transformer, tmp_path):
    repository, commit = tmp_path / "models--owner--tiny", "a" * 40
    shutil.copytree(tiny_transformer, repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    _, model = load_pretrained("owner/tiny", "AutoModel")
    assert model.config.hidden_size == 16 and not requests
    assert os.environ["DISABLE_SAFETENSORS_CONVERSION"] == "1"


def test_network_error_is_an_input_error(requests):
    with pytest.raises(InputError, match="'owner/absent' could not be downloaded"):
        load_pretrained("owner/absent", "AutoModel")
    assert requests


@pytest.mark.parametrize("fixture", ["tiny_transformer", "tiny_writer"])
def test_directory_without_tokenizer_files_is_rejected(fixture, request, tmp_path):
    for name in ("config.json", "model.safetensors"):
        shutil.copy(Path(request.getfixturevalue(fixture), name), tmp_path)
    with pytest.raises(InputError, match="no tokenizer files"):
        load_pretrained(str(tmp_path), "AutoModel")
