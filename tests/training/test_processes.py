import json
import os
import socket
import subprocess
import sys

import distributed_run
import pytest
import torch
from safetensors.torch import load_file
from samples import FAMILIES, ROWS


def launch(folder, *arguments):
    """Run in two real processes. Without `--multi_gpu`, Accelerate starts just one on a CPU."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = (
        f"--multi_gpu --num_processes 2 --main_process_ip 127.0.0.1 --main_process_port {port}"
    )
    on_cpu = {"ACCELERATE_USE_CPU": "1", "GLOO_SOCKET_IFNAME": "lo", "CUDA_VISIBLE_DEVICES": ""}
    result = subprocess.run(
        [sys.executable, "-m", "accelerate.commands.launch", *options.split(), *arguments],
        cwd=folder,
        env=os.environ | on_cpu,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert result.returncode == 0, result.stderr
    return result


def test_two_processes_give_the_gradients_and_metrics_of_one(encoder, tmp_path):
    launch(tmp_path, distributed_run.__file__, encoder, "two")
    distributed_run.run(encoder, tmp_path / "one", processes=1, per_device_train_batch_size=8)
    for task, (new, _) in FAMILIES.items():
        one, two = (load_file(tmp_path / n / f"{task}.safetensors") for n in ("one", "two"))
        torch.testing.assert_close(two, one, atol=1e-5, rtol=1e-4)
        start = new(encoder)[0].state_dict()["word_pooler.projection.weight"]
        assert (one["word_pooler.projection.weight"] - start).abs().max() > 1e-3
        one, two = (json.loads((tmp_path / n / f"{task}.json").read_text()) for n in ("one", "two"))
        assert two == pytest.approx(one, abs=1e-3)


def test_two_processes_extract_the_rows_of_one(command, extractor_folder, tmp_path):
    arguments = ["extract", "rows.jsonl", "--model", extractor_folder]
    launch(tmp_path, "-m", "triplekit", *arguments, "--output", "two.jsonl")
    assert (tmp_path / "two.jsonl").read_text() == command(*arguments)[1]
    assert len((tmp_path / "two.jsonl").read_text().splitlines()) == len(ROWS)


def test_the_command_trains_in_two_processes_with_one_writer(command, encoder, tmp_path):
    options = f"--dev rows.jsonl --output model --encoder {encoder} --epochs 4 --batch-size 2"
    result = launch(tmp_path, "-m", "triplekit", "train", "rows.jsonl", *options.split())
    assert "8/8" in result.stderr  # seven rows, four a step: one process would take sixteen
    assert json.loads(result.stdout)["model"] == "model"
    assert command("evaluate", "rows.jsonl", "--model", "model")[0] == 0
