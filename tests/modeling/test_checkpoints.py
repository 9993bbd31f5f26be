import pytest
from samples import FAMILIES, ROWS, SUED, new_extractor, new_trainer, placed, save_encoder_of
from transformers import AutoModel, pipeline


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


def test_no_kernel_is_fetched_from_the_hub_unasked(extract, classify):
    for run in (extract, classify):
        assert not pipeline(run.task).model.use_kernels
