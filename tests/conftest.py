import pytest

LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789"
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *LETTERS, *(f"##{letter}" for letter in LETTERS)]


def saved(model, folder):
    """The folder of a model that reads one letter at a time."""
    from transformers import BertTokenizer

    BertTokenizer(vocab={piece: place for place, piece in enumerate(PIECES)}).save_pretrained(folder)
    model.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_transformer(tmp_path_factory):
    import torch
    from transformers import BertConfig, BertModel

    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    return saved(BertModel(BertConfig(vocab_size=len(PIECES), **sizes)), tmp_path_factory.mktemp("bert"))


@pytest.fixture(scope="session")
def tiny_writer(tmp_path_factory):
    import torch
    from transformers import T5Config, T5ForConditionalGeneration

    torch.manual_seed(0)
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 32, "num_layers": 1, "num_heads": 2}
    config = T5Config(vocab_size=len(PIECES), decoder_start_token_id=0, eos_token_id=PIECES.index("[SEP]"), **sizes)
    return saved(T5ForConditionalGeneration(config), tmp_path_factory.mktemp("t5"))


@pytest.fixture
def quick_presets(tiny_transformer, monkeypatch):
    """Both presets, on a tiny model and for a few steps."""
    from dataclasses import replace

    from sudowoodo.finetuning.presets import PRESETS

    for name, tuning in PRESETS.items():
        recipe = replace(tuning.recipe, encoder=tiny_transformer, items=64, projector_size=8)
        monkeypatch.setitem(PRESETS, name, replace(tuning, recipe=recipe, epochs=1, fewest_examples=64))
    return PRESETS
