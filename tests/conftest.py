import io
import json
import os
import sys
import threading
from pathlib import Path

os.environ["HF_HUB_OFFLINE"] = "1"

import pytest
from hypothesis import settings
from samples import FAMILIES, PAIRS, ROWS, new_classifier, new_extractor, new_trainer, save_encoder
from stand_in_hub import Hub
from transformers import pipeline

from triplekit_cli.main import main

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
def classifier_folder(encoder, tmp_path_factory):
    """A tiny checkpoint that knows `PAIRS` by heart."""
    folder = tmp_path_factory.mktemp("classifier")
    trainer = new_trainer(*new_classifier(encoder), PAIRS, folder, max_steps=120)
    trainer.train()
    trainer.save_model()
    return str(folder)


@pytest.fixture(scope="session")
def classify(classifier_folder):
    return pipeline("relation-classification", model=classifier_folder)


@pytest.fixture(params=FAMILIES)
def task(request):
    return request.param


@pytest.fixture
def trained(task, extract, classify):
    """The tiny pipeline of each task."""
    return extract if task == "triple-extraction" else classify


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Runs the command in a scratch folder that holds `rows.jsonl`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps(each) + "\n" for each in ROWS))

    def run(*args, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        capsys.readouterr()
        try:
            status = main(list(map(str, args)))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def data_dir():
    if "TRIPLEKIT_DATA" not in os.environ:
        pytest.skip("TRIPLEKIT_DATA does not name a folder with the benchmarks' files")
    return Path(os.environ["TRIPLEKIT_DATA"])


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A stand-in Hub on loopback, for this process and for those that it starts."""
    with Hub() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        settings = {"HF_ENDPOINT": server.url, "HF_HUB_OFFLINE": "0", "HF_HUB_DISABLE_XET": "1"}
        for name, value in (settings | {"HF_TOKEN": "hf_test", "HF_HOME": tmp_path / "hf"}).items():
            monkeypatch.setenv(name, str(value))
        constants = {
            "ENDPOINT": server.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": server.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_XET": True,
            "HF_HUB_CACHE": str(tmp_path / "hf" / "hub"),
        }
        for name, value in constants.items():
            monkeypatch.setattr(f"huggingface_hub.constants.{name}", value)
        monkeypatch.setattr("transformers.utils.hub._hf_api", None)
        yield server
        server.shutdown()
