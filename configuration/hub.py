"""Pushing to the Hub."""

import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from huggingface_hub import CommitInfo, HfApi
from huggingface_hub.errors import RemoteEntryNotFoundError

from .card import write_card


class Publishable:
    """Uploads what `save_pretrained` writes. The stock method would put a blank card over ours."""

    save_pretrained: Any

    def push_to_hub(
        self,
        repo_id: str,
        *,
        private: bool | None = None,
        token: bool | str | None = None,
        revision: str | None = None,
        create_pr: bool = False,
        commit_message: str | None = None,
        commit_description: str | None = None,
        **save_options: Any,
    ) -> CommitInfo:
        """Upload in one commit. A card that was edited on the Hub stays as it is."""
        api = HfApi(token=token)
        repo_id = api.create_repo(repo_id, private=private, exist_ok=True).repo_id
        if revision and not revision.startswith("refs/pr") and not create_pr:
            api.create_branch(repo_id, branch=revision, exist_ok=True)
        with TemporaryDirectory() as folder:
            self.save_pretrained(folder, **save_options)
            if config := getattr(getattr(self, "model", self), "config", None):
                with suppress(RemoteEntryNotFoundError):
                    card = api.hf_hub_download(repo_id, "README.md", revision=revision)
                    shutil.copyfile(card, Path(folder, "README.md"))
                write_card(Path(folder), config, repo_id)
            return api.upload_folder(
                repo_id=repo_id,
                folder_path=folder,
                revision=revision,
                create_pr=create_pr,
                commit_message=commit_message or f"Upload {type(self).__name__}",
                commit_description=commit_description,
            )
