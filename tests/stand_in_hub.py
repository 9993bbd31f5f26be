"""As much of the Hub as its client needs to push a model and load it."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.private = {}, {}

    def sha(self, repo):
        return hashlib.sha1(repr(self.repos[repo]).encode()).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def reply(self, body, status=200, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in (headers | {"Content_Length": len(data)}).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def do_POST(self):
        hub, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.endswith("/repos/create"):
            request = json.loads(body)
            repo = f"{request['organization']}/{request['name']}"
            hub.repos.setdefault(repo, {})
            hub.private.setdefault(repo, request.get("private") or request.get("visibility"))
            return self.reply({"url": f"{hub.url}/{repo}"})
        if "/preupload/" in self.path:
            files = json.loads(body)["files"]
            modes = {"uploadMode": "regular", "shouldIgnore": False}
            return self.reply({"files": [{"path": file["path"], **modes} for file in files]})
        if commit := re.match(r"/api/models/(.+)/commit/", self.path):
            for line in map(json.loads, body.splitlines()):
                if line["key"] == "file":
                    content = base64.b64decode(line["value"]["content"])
                    hub.repos[commit[1]][line["value"]["path"]] = content
            sha = hub.sha(commit[1])
            return self.reply(
                {"commitOid": sha, "commitUrl": f"{hub.url}/{commit[1]}/commit/{sha}"}
            )
        return self.reply({})

    def do_GET(self):
        path = unquote(urlsplit(self.path).path).removeprefix("/api/models")
        repo, kind, name = re.match(r"/([^/]*/?[^/]*)/?(\w*)/?[^/]*/?(.*)", path).groups()
        if (files := self.server.repos.get(repo)) is None:
            return self.reply({}, 404, X_Error_Code="RepoNotFound")
        sha = self.server.sha(repo)
        if name and name not in files:
            return self.reply({}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=sha)
        if kind == "resolve":
            return self.reply(
                files[name], ETag=hashlib.sha1(files[name]).hexdigest(), X_Repo_Commit=sha
            )
        if kind == "tree":
            return self.reply([{"type": "file", "path": f, "size": 0, "oid": sha} for f in files])
        return self.reply({"id": repo, "sha": sha, "siblings": [{"rfilename": f} for f in files]})

    do_HEAD = do_GET
