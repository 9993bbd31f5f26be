import os
from pathlib import Path

os.environ["HF_HUB_OFFLINE"] = "1"

import pytest
from hypothesis import settings
from samples import ROWS, new_extractor, new_trainer, save_encoder
from transformers import pipeline

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def extractor_folder(encoder, tmp_path_factory):
    """A tiny checkpoint that knows `ROWS` by heart."""
    folder = tmp_path_factory.mktemp("extractor")
    trainer = new_trainer(*new_extractor(encoder), ROWS, folder, max_steps=150)
    trainer.train()
    trainer.save_model()
    return str(folder)


@pytest.fixture(scope="session")
def extract(extractor_folder):
    return pipeline("triple-extraction", model=extractor_folder)


@pytest.fixture(scope="session")
def data_dir():
    if "TRIPLEKIT_DATA" not in os.environ:
        pytest.skip("TRIPLEKIT_DATA does not name a folder with the benchmarks' files")
    return Path(os.environ["TRIPLEKIT_DATA"])
