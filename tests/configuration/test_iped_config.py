import json

import pytest
from transformers import AutoConfig, AutoModel

from triplekit import IPEDConfig


def test_settings_and_odd_labels_survive_a_reload(tmp_path):
    labels = ["NA", "None", "null", "1", "01", *"abcdefgh"]
    config = IPEDConfig.from_preset("paper", id2label=dict(enumerate(labels)), biaffine=False)
    config.save_pretrained(tmp_path)
    loaded = AutoConfig.from_pretrained(tmp_path)
    assert loaded.labels == labels
    assert loaded.label2id["01"] == 4
    assert (loaded.denoiser, loaded.sampling_steps, loaded.biaffine) == ("parallel", 10, False)


def test_a_live_encoder_keeps_its_attention_implementation(encoder):
    live = AutoModel.from_pretrained(encoder)
    IPEDConfig(encoder_config=live.config)
    assert live.config._attn_implementation == "sdpa"


@pytest.mark.parametrize(
    ("preset", "settings", "message"),
    [
        ("papr", {}, "default, paper"),
        ("default", {"num_block": 3}, "num_block"),
        ("default", {"denoiser": "other"}, "chained"),
        ("default", {"sampling_steps": 0}, "sampling_steps"),
        ("default", {"head_size": 30}, "head_size"),
        ("default", {"biaffine": "no"}, "biaffine"),
        ("default", {"num_blocks": 2.5}, "num_blocks"),
    ],
)
def test_a_wrong_setting_is_named(preset, settings, message):
    with pytest.raises(ValueError, match=message):
        IPEDConfig.from_preset(preset, **settings)


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    settings = IPEDConfig().to_dict() | {"format_version": 999}
    (tmp_path / "config.json").write_text(json.dumps(settings))
    with pytest.raises(ValueError, match="Upgrade triplekit"):
        AutoConfig.from_pretrained(tmp_path)
