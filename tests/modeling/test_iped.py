import pytest
import torch
from samples import BORN, FILLER, LABELS, ROWS, TINY_HEAD, new_extractor, new_trainer, placed, row
from transformers import AutoConfig, AutoModel, AutoProcessor, AutoTokenizer, pipeline

from triplekit import IPEDForTripleExtraction, IPEDProcessor

ABLATIONS = ["co_attention", "biaffine", "cross_attention", "level_diffusion"]
VARIANTS = [
    pytest.param(preset, dict.fromkeys(off, False), id="-".join([preset, *off]))
    for preset in ("default", "paper")
    for off in [[], *[[name] for name in ABLATIONS]]
]


def find(model, processor, texts, **options):
    inputs = processor(texts).to(model.device)
    with torch.no_grad():
        return processor.post_process(model.eval()(**inputs, **options), inputs)


@pytest.mark.parametrize(
    ("preset", "settings", "steps"),
    [
        ("default", {}, 150),
        ("default", {"sampling_steps": 3}, 150),
        ("paper", {}, 500),
        ("paper", {"level_diffusion": False}, 500),
    ],
)
def test_a_tiny_model_learns_a_handful_of_sentences(encoder, tmp_path, preset, settings, steps):
    model, processor = new_extractor(encoder, preset, **settings)
    new_trainer(model, processor, ROWS, tmp_path, max_steps=steps).train()
    found = find(model, processor, [each["text"] for each in ROWS])
    assert list(map(placed, found)) == [placed(each["triples"]) for each in ROWS]


def test_the_number_of_blocks_does_not_cap_the_triples(encoder, tmp_path):
    names = [f"{letter}{digit}" for letter in "KLMN" for digit in range(10)]
    crowded = row(f"Orbis bought {' '.join(names)}.", *[("Orbis", "bought", n) for n in names])
    model, processor = new_extractor(encoder, num_blocks=10)
    new_trainer(model, processor, [crowded], tmp_path, max_steps=200).train()
    assert placed(find(model, processor, crowded["text"])[0]) == placed(crowded["triples"])


@pytest.mark.parametrize(("preset", "settings"), VARIANTS)
@pytest.mark.parametrize("rows", [ROWS, [row(FILLER)], [row("?")]], ids=["all", "none", "one-word"])
def test_every_parameter_gets_a_finite_gradient(encoder, preset, settings, rows):
    model, processor = new_extractor(encoder, preset, **settings)
    assert model.encoder.training
    model(**processor(rows)).loss.backward()
    for name, parameter in model.named_parameters():
        assert parameter.grad is not None and parameter.grad.isfinite().all(), name


@pytest.mark.parametrize(("preset", "settings"), VARIANTS)
def test_padding_changes_neither_the_loss_nor_the_triples(encoder, preset, settings):
    model, processor = new_extractor(encoder, preset, **settings)
    noise, timesteps = torch.randn(len(ROWS), 30, 9), torch.randint(1, 1001, (len(ROWS), 30))
    together = model(**processor(ROWS), noise=noise, timesteps=timesteps).loss
    alone = [
        model(**processor(each), noise=noise[[i]], timesteps=timesteps[[i]]).loss
        for i, each in enumerate(ROWS)
    ]
    torch.testing.assert_close(together, torch.stack(alone).mean())

    texts = [BORN, "word " * 25]
    in_batch = placed(find(model, processor, texts, threshold=0.0)[0])
    assert in_batch == placed(find(model, processor, BORN, threshold=0.0)[0])
    assert in_batch or preset == "paper"  # whose untrained blocks may all be inside out


def test_the_loss_weights_scale_their_parts(encoder):
    def loss(head, tail, level):
        weights = {"head_loss_weight": head, "tail_loss_weight": tail, "level_loss_weight": level}
        model, processor = new_extractor(encoder, **weights)
        return model(**processor(ROWS)).loss.item()

    parts = loss(1, 0, 0), loss(0, 1, 0), loss(0, 0, 1)
    assert min(parts) > 0
    assert loss(2, 3, 5) == pytest.approx(2 * parts[0] + 3 * parts[1] + 5 * parts[2], rel=1e-5)


def test_a_threshold_only_filters(extract):
    texts = [each["text"] for each in ROWS] + ["Nova sued Ada Quill in Tartu."]
    everything = find(extract.model, extract.processor, texts, threshold=0.0)
    strong = [[triple for triple in triples if triple["score"] >= 0.2] for triples in everything]
    assert strong != everything
    found = find(extract.model, extract.processor, texts, threshold=0.2)
    assert list(map(placed, found)) == list(map(placed, strong))


def test_blank_texts_give_nothing(extract):
    assert find(extract.model, extract.processor, ["", " \n"]) == [[], []]


def test_from_encoder_keeps_the_pretrained_weights_and_no_path(encoder):
    model, _ = new_extractor(encoder)
    pretrained = AutoModel.from_pretrained(encoder).state_dict()
    for name, value in model.encoder.state_dict().items():
        assert value.equal(pretrained[name]), name
    assert encoder not in model.config.to_json_string()


@pytest.mark.parametrize("model_type", ["roberta", "xlm-roberta", "modernbert", "distilbert"])
def test_other_encoders_read_up_to_their_last_position(encoder, tmp_path, model_type):
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    ids = {"vocab_size": len(tokenizer), "pad_token_id": int("roberta" in model_type)}
    config = AutoConfig.for_model(model_type, max_position_embeddings=40, **sizes, **ids)
    AutoModel.from_config(config).half().save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    model = IPEDForTripleExtraction.from_encoder(tmp_path, LABELS, **TINY_HEAD)
    processor = IPEDProcessor.from_encoder(tmp_path, LABELS)
    assert model(**processor([*ROWS, row("a " * 200)])).loss.isfinite()


def test_the_auto_classes_load_a_checkpoint_whole(extractor_folder):
    model, report = AutoModel.from_pretrained(extractor_folder, output_loading_info=True)
    assert not any(report.values())
    (found,) = find(model, AutoProcessor.from_pretrained(extractor_folder), BORN)
    assert placed(found) == placed(ROWS[0]["triples"])


def test_pickled_weights_are_refused(extract, tmp_path):
    extract.save_pretrained(tmp_path)
    (tmp_path / "model.safetensors").unlink()
    torch.save(extract.model.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(OSError, match="safetensors"):
        AutoModel.from_pretrained(tmp_path)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_half_precision_finds_the_same_triples(extract, extractor_folder, dtype):
    texts = [each["text"] for each in ROWS]
    half = pipeline("triple-extraction", model=extractor_folder, dtype=dtype)
    assert half.model.dtype == dtype
    assert list(map(placed, half(texts))) == list(map(placed, extract(texts)))
