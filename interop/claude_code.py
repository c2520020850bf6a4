"""Claude Code connects on every transport, with no login and nothing of the person's own."""

import json
import re
import select
import shutil
import socket
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import BEARER, DEMO, LOOPBACK, NPM, SERVER, WAIT_SECONDS, expect, run, serving


@dataclass
class Claude:
    home: Path
    proxy: str
    """Where any request beyond loopback would go."""

    def environment(self) -> dict[str, str]:
        return {
            "HOME": str(self.home),
            "CLAUDE_CONFIG_DIR": str(self.home),
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "HTTP_PROXY": self.proxy,
            "HTTPS_PROXY": self.proxy,
            "NO_PROXY": LOOPBACK,
        }

    def register(self, name: str, entry: dict[str, object]) -> None:
        """Writes the file itself, because `claude mcp add` takes secrets on its command line."""
        file = self.home / ".claude.json"
        config = json.loads(file.read_text()) if file.exists() else {}
        config.setdefault("mcpServers", {})[name] = entry
        file.write_text(json.dumps(config))

    def run(self, *command: str | Path, variables: dict[str, str] | None = None) -> str:
        return subprocess.check_output(
            command,
            env=self.environment() | (variables or {}),
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            text=True,
            timeout=2 * WAIT_SECONDS,
        )


def program() -> Path:
    """npm picks one platform's package. Its install script, which would link this, is not run."""
    return min(NPM.glob("node_modules/@anthropic-ai/claude-code-*/claude"))


def register_stdio(claude: Claude) -> None:
    """As a person does: with a copy of the program in their home, and its own `setup`."""
    installed = shutil.copy(SERVER, claude.home / "postulo-mcp")
    claude.run(installed, "setup", "claude-code", variables=DEMO)


async def check(home: Path) -> None:
    with (
        socket.create_server((LOOPBACK, 0)) as dead_end,
        serving("streamable-http") as http,
        serving("sse") as sse,
    ):
        claude = Claude(home, proxy=f"http://{LOOPBACK}:{dead_end.getsockname()[1]}")
        register_stdio(claude)
        claude.register("http", {"type": "http", "url": http.announced, "headers": BEARER})
        claude.register("sse", {"type": "sse", "url": sse.announced, "headers": BEARER})
        wrong = {"Authorization": "Bearer wrong"}
        claude.register("wrong", {"type": "http", "url": http.announced, "headers": wrong})

        # It exits with 0 whatever it finds.
        report = claude.run(program(), "mcp", "list")
        states = re.findall(r"^(\w+): .* - \S+ (.*)$", report, re.MULTILINE)
        expect(
            f"who is connected in\n{report}",
            {name: state == "Connected" for name, state in states},
            {"postulo": True, "http": True, "sse": True, "wrong": False},
        )
        expect("requests beyond loopback", select.select([dead_end], [], [], 0)[0], [])
    print("connected on stdio, streamable-http and sse, and not with a wrong secret")


if __name__ == "__main__":
    run(check)
