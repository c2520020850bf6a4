"""fastmcp on our OpenAPI snapshot, as a peer for `cargo xtask bench --peers`."""

import argparse
import json
import os
from pathlib import Path

import httpx2
from fastmcp import FastMCP


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("snapshot", type=Path)
    parser.add_argument("--port", type=int, help="serve Streamable HTTP instead of stdio")
    options = parser.parse_args()

    client = httpx2.AsyncClient(
        base_url=os.environ["POSTULO_URL"],
        headers={"Authorization": f"Bearer {os.environ['POSTULO_TOKEN']}"},
    )
    server = FastMCP.from_openapi(json.loads(options.snapshot.read_text()), client=client)
    if options.port is None:
        server.run(show_banner=False, log_level="ERROR")
    else:
        server.run(
            "http", show_banner=False, log_level="ERROR", port=options.port, stateless_http=True
        )


if __name__ == "__main__":
    main()
