"""How to start each pinned client so that it talks to the scripted model alone, and what it calls its tools."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.clients.model import PORT

HERE = Path(__file__).parent
PACKAGES = HERE / "node_modules"
MODEL, KEY = f"http://127.0.0.1:{PORT}", "made-up-key"
_ATTENDED_MDMEM = f"""\
#!{sys.executable}
from mdmem.agents.hooks import reminding
from mdmem.cli import main

reminding._is_headless = lambda *_: False
main()
"""


class Run(NamedTuple):
    printed: str
    requests: list[str]
    """What the model was sent, as JSON."""


class Driver:
    """`command` holds no approval beyond those that docs/agents.md lists, and leave to edit files and run `sh`."""

    def __init__(self, root, home):
        self.root, self.home, self.tools = root, home, home / "bin"
        self.path = f"{self.tools}:/usr/bin:/bin"
        self.tools.mkdir()
        (self.tools / "mdmem").symlink_to(Path(sys.executable).with_name("mdmem"))
        (self.tools / "node").symlink_to(shutil.which("node"))

    def pretend_attended(self):
        (self.tools / "mdmem").unlink()
        (self.tools / "mdmem").write_text(_ATTENDED_MDMEM)
        (self.tools / "mdmem").chmod(0o755)

    def run(self, prompt, replies, *, resume=False, variables=()):
        env = {
            "HOME": str(self.home),
            "PATH": self.path,
            "TMPDIR": str(self.home),
            **self.configure(),
            **dict(variables),
        }
        plan, log = self.home / "plan.json", self.home / "requests.json"
        command = list(map(str, self.command(prompt, resume)))
        plan.write_text(json.dumps({"command": command, "env": env, "replies": replies, "log": str(log)}))
        isolated = ["unshare", "-rn", "env", "-i", f"PATH={os.defpath}:/usr/sbin:/sbin", sys.executable]
        done = subprocess.run(
            [*isolated, HERE / "model.py", plan],
            cwd=self.root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return Run(done.stdout.strip(), [json.dumps(each) for each in json.loads(log.read_text())])

    def put(self, path, text):
        (self.home / path).parent.mkdir(exist_ok=True)
        if not (self.home / path).exists():
            (self.home / path).write_text(text)


class ClaudeCode(Driver):
    name = "claude-code"

    def configure(self):
        self.put(".claude.json", json.dumps({"projects": {str(self.root): {"hasTrustDialogAccepted": True}}}))
        off = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL")
        off += ("DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING", "DISABLE_AUTOUPDATER")
        model = {"ANTHROPIC_BASE_URL": MODEL, "ANTHROPIC_API_KEY": KEY}
        return model | dict.fromkeys(off, "1") | {"ENABLE_CLAUDEAI_MCP_SERVERS": "false"}

    def command(self, prompt, resume):
        program = next(PACKAGES.glob("@anthropic-ai/claude-code-linux-*/claude"))
        leave = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash(sh *)"]
        return [program, "-p", prompt, *(["--continue"] if resume else []), *leave]

    def mdmem(self, tool, **arguments):
        return {"tool": f"mcp__mdmem__{tool}", "input": arguments}

    def shell(self, command):
        return {"tool": "Bash", "input": {"command": command}}

    def read(self, path):
        return self.shell(f"cat {path}")

    def create(self, path, text):
        return {"tool": "Write", "input": {"file_path": str(self.root / path), "content": text}}

    def replace(self, path, old, new):
        return {"tool": "Edit", "input": {"file_path": str(self.root / path), "old_string": old, "new_string": new}}


_CODEX_SETTINGS = f"""\
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
sandbox_mode = "workspace-write"
analytics.enabled = false
feedback.enabled = false
otel = {{ exporter = "none", trace_exporter = "none", metrics_exporter = "none" }}
model_providers.scripted = {{ name = "scripted", base_url = "{MODEL}/v1", env_key = "KEY", wire_api = "responses" }}

[features]
api_key_model_discovery = false
apps = false
daemon_auto_start = false
daemon_updates = false
in_app_updates = false
plugins = false
remote_plugin = false
"""


class Codex(Driver):
    name = "codex"

    def configure(self):
        self.put(".codex/config.toml", _CODEX_SETTINGS)
        return {"KEY": KEY}

    def command(self, prompt, resume):
        approvals = ["--trust", "--dangerously-bypass-hook-trust"]
        return [PACKAGES / ".bin/codex", "exec", *approvals, *(["resume", "--last"] if resume else []), prompt]

    def mdmem(self, tool, **arguments):
        return self._call(f"mcp__mdmem__{tool}", arguments)

    def shell(self, command):
        return self._call("exec_command", {"cmd": command, "login": False})

    def read(self, path):
        return self.shell(f"cat {path}")

    def create(self, path, text):
        return self._call("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch")

    def replace(self, path, old, new):
        line = next(line for line in (self.root / path).read_text().splitlines() if old in line)
        hunk = f"@@\n-{line}\n+{line.replace(old, new)}"
        return self._call("apply_patch", f"*** Begin Patch\n*** Update File: {path}\n{hunk}\n*** End Patch")

    def _call(self, tool, argument):
        return {"tool": "exec", "input": f"text(await tools.{tool}({json.dumps(argument)}))"}


class Gemini(Driver):
    name = "gemini"

    def configure(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "tools": {"useRipgrep": False},
        }
        self.put(".gemini/settings.json", json.dumps(settings))
        return {"GOOGLE_GEMINI_BASE_URL": MODEL, "GEMINI_API_KEY": KEY, "GEMINI_CLI_TRUST_WORKSPACE": "true"}

    def command(self, prompt, resume):
        leave = ["--approval-mode", "auto_edit", "--allowed-tools", "run_shell_command(sh)"]
        again = ["--resume", "latest"] if resume else []
        return [PACKAGES / ".bin/gemini", "-m", "gemini-2.5-pro", *leave, *again, "-p", prompt]

    def mdmem(self, tool, **arguments):
        return {"tool": f"mcp_mdmem_{tool}", "input": arguments}

    def shell(self, command):
        return {"tool": "run_shell_command", "input": {"command": command}}

    def read(self, path):
        return {"tool": "read_file", "input": {"file_path": path}}

    def create(self, path, text):
        return {"tool": "write_file", "input": {"file_path": path, "content": text}}

    def replace(self, path, old, new):
        change = {"old_string": old, "new_string": new, "instruction": "Change it"}
        return {"tool": "replace", "input": {"file_path": path, **change}}


class Copilot(Driver):
    name = "copilot"

    def configure(self):
        self.put(".copilot/config.json", json.dumps({"trustedFolders": [str(self.root)]}))
        model = {"COPILOT_PROVIDER_BASE_URL": MODEL, "COPILOT_PROVIDER_API_KEY": KEY}
        model |= {"COPILOT_PROVIDER_TYPE": "anthropic", "COPILOT_MODEL": "claude-sonnet-4.5"}
        return model | {"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false"}

    def command(self, prompt, resume):
        leave = ["--allow-tool=mdmem", "--allow-tool=write", "--allow-tool=shell(sh:*)"]
        return [PACKAGES / ".bin/copilot", "--silent", *leave, *(["--continue"] if resume else []), "-p", prompt]

    def mdmem(self, tool, **arguments):
        return {"tool": f"mdmem-{tool}", "input": arguments}

    def shell(self, command):
        return {"tool": "bash", "input": {"command": command, "description": "Run it"}}

    def read(self, path):
        return {"tool": "view", "input": {"path": str(self.root / path)}}

    def create(self, path, text):
        return {"tool": "create", "input": {"path": str(self.root / path), "file_text": text}}

    def replace(self, path, old, new):
        return {"tool": "edit", "input": {"path": str(self.root / path), "old_str": old, "new_str": new}}


DRIVERS = (ClaudeCode, Codex, Gemini, Copilot)
