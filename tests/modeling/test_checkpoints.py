import pytest
import torch
from samples import FAMILIES, ROWS, SUED, new_extractor, new_trainer, placed
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast, pipeline


def test_known_relations_keep_their_weights_among_new_ones(extract, extractor_folder):
    model = AutoModel.from_pretrained(extractor_folder).adapted(["new", "bought", "sued"])
    adapted = pipeline("triple-extraction", model=model, processor=extract.processor)
    for each in ROWS[1:5]:
        known = ["bought", "sued"]
        assert placed(adapted(each, relations=known)) == placed(extract(each, relations=known))


@pytest.mark.parametrize("keyword", ["labels", "id2label"])
def test_as_many_labels_in_another_order_are_matched_by_name(classify, classifier_folder, keyword):
    labels = classify.model.config.labels[::-1]
    given = labels if keyword == "labels" else dict(enumerate(labels))
    for loader in (type(classify.model), AutoModel):
        model = loader.from_pretrained(classifier_folder, **{keyword: given})
        assert model.config.labels == labels
        adapted = pipeline("relation-classification", model=model, processor=classify.processor)
        assert adapted(SUED, top_k=2) == classify(SUED, top_k=2)


def test_the_papers_model_keeps_its_outcome_for_no_relation(encoder):
    model, _ = new_extractor(encoder, "paper")
    old, new = (
        m.denoiser.level_predictor.perceptron[4].weight
        for m in (model, model.adapted(["x", "sued"]))
    )
    assert new[1:].equal(old[[2, 4]]) and not (new[0] == old).all(-1).any()


def save_encoder_of(kind, folder):
    specials = ["<s>", "<pad>", "</s>", "<unk>"]
    if kind == "xlm-roberta":
        tokenizer = Tokenizer(models.Unigram())
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
        trainer = trainers.UnigramTrainer(vocab_size=90, special_tokens=specials, unk_token="<unk>")
    else:
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(special_tokens=specials, initial_alphabet=alphabet)
    tokenizer.train_from_iterator([each["text"] for each in ROWS] + ["@ #"], trainer)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    names = {"pad_token": "<pad>", "unk_token": "<unk>"}
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names).save_pretrained(folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    ids = {"pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2}
    config = AutoConfig.for_model(kind, vocab_size=600, intermediate_size=64, **sizes, **ids)
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("kind", ["roberta", "xlm-roberta", "modernbert"])
def test_other_encoders_train_reload_and_give_true_offsets(task, kind, tmp_path):
    new, rows = FAMILIES[task]
    model, processor = new(save_encoder_of(kind, tmp_path / "encoder"))
    trainer = new_trainer(model, processor, rows, tmp_path / "model", max_steps=130)
    trainer.train()
    trainer.save_model()
    results = pipeline(task, tmp_path / "model")(rows)
    assert results == trainer.predict(rows)
    for result, each in zip(results, rows, strict=True):
        if "triples" in each:
            assert placed(result) == placed(each["triples"])
        else:
            assert result["label"] == each["label"]
