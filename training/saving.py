"""How the trainer saves, resumes and pushes."""

import shutil
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi
from transformers import Trainer
from transformers.trainer import TRAINER_STATE_NAME, TRAINING_ARGS_NAME
from transformers.trainer_utils import sort_checkpoints

from ..configuration.card import write_card
from .checkpoints import holds_model, last_whole_checkpoint


class SavingTrainer(Trainer):
    """Saves and pushes the model with its processor and card, and nothing else.

    The stock trainer adds a pickle of its arguments, which holds local paths, and uploads whatever
    lies in its output folder.
    """

    def pipeline(self) -> Any:
        """The model and its processor as a pipeline."""
        raise NotImplementedError

    def save_pretrained(self, save_directory: str | Path) -> None:
        """Save a complete repository. This is `save_model` by the name that models use."""
        self.save_model(str(save_directory), _internal_call=True)

    def push_to_hub(
        self, repo_id: str | None = None, *, blocking: bool = True, **options: Any
    ) -> Any:
        """Upload to `repo_id`: by default `hub_model_id`, or else the output folder's name."""
        if not self.is_world_process_zero():
            return None
        args = self.args
        given = {"private": args.hub_private_repo, "token": args.hub_token}
        options = given | {"revision": args.hub_revision} | options
        name = repo_id or args.hub_model_id or Path(args.output_dir).absolute().name
        return self.pipeline().push_to_hub(name, **options)

    def create_model_card(self) -> None:
        """Write the card into the output folder."""
        if self.args.should_save:
            write_card(Path(self.args.output_dir), self.model.config)

    def _starting_point(self, resume: str | bool | None) -> str | None:
        """The checkpoint to go on from. A fresh run takes over a used folder only if asked to."""
        folder = self.args.output_dir
        last = last_whole_checkpoint(folder)
        used = last or holds_model(folder)
        self.accelerator.wait_for_everyone()  # nobody writes before everybody has looked
        named = None if isinstance(resume, bool | None) else str(resume)
        if named and Path(named).resolve().parent == Path(folder).resolve():
            return named
        if resume is True and last:
            return last
        if used and not self.args.overwrite_output_dir:
            raise FileExistsError(
                f"{folder} holds a model or an unfinished run. Name another output_dir, pass "
                "resume_from_checkpoint=True, or set overwrite_output_dir=True."
            )
        if self.args.should_save:
            for stale in sort_checkpoints(folder):  # or a later resume might pick one of them
                shutil.rmtree(stale)
        return named

    def _save(self, output_dir: str | None = None, state_dict: Any = None) -> None:
        folder = Path(output_dir or self.args.output_dir)
        if self.args.should_save and folder.name.startswith("checkpoint-"):
            (folder / TRAINER_STATE_NAME).unlink(missing_ok=True)  # not whole until it is back
        super()._save(str(folder), state_dict)
        if self.args.should_save:
            (folder / TRAINING_ARGS_NAME).unlink()

    def _save_rng_state(self, output_dir: str) -> None:
        super()._save_rng_state(output_dir)
        self.accelerator.wait_for_everyone()  # every process's part precedes the trainer's state

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        strategy, name = self.args.hub_strategy, Path(checkpoint_folder).name
        if strategy != "end":
            self.push_to_hub(commit_message=f"Training in progress, {name}")
        if strategy in ("checkpoint", "all_checkpoints") and self.is_world_process_zero():
            HfApi(token=self.args.hub_token).upload_folder(
                repo_id=self.hub_model_id,
                folder_path=checkpoint_folder,
                path_in_repo="last-checkpoint" if strategy == "checkpoint" else name,
                revision=self.args.hub_revision,
            )
