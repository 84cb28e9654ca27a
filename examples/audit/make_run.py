"""Runs plan.toml into the folder that is named, with a script in the place of a model's API.

The script answers null to everything. It fails once, and changes its name halfway, as real endpoints do.
"""

import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count
from pathlib import Path

FAILS_ON_CALL, RENAMED_AFTER_CALL = 4, 5
calls = count(1)


class ScriptedModel(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        fields = re.findall(r"^- (\w+):", request["messages"][-1]["content"].rpartition("Its fields:")[2], re.MULTILINE)
        reply = f"I could not confirm these values, so I left them empty.\n{json.dumps(dict.fromkeys(fields))}"
        call = next(calls)
        model = "scripted-b" if call > RENAMED_AFTER_CALL else "scripted-a"
        self.send_response(500 if call == FAILS_ON_CALL else 200)
        self.end_headers()
        self.wfile.write(json.dumps({"model": model, "choices": [{"message": {"content": reply}}]}).encode())

    def log_message(self, *args):
        pass


with HTTPServer(("127.0.0.1", 0), ScriptedModel) as server:
    threading.Thread(target=server.serve_forever, daemon=True).start()
    plan, url = Path(__file__).with_name("plan.toml"), f"http://127.0.0.1:{server.server_port}/v1"
    sys.exit(subprocess.call(["fetchproof", "run", plan, "--out", sys.argv[1], "--base-url", url, "--jobs", "1"]))
