"""Drives postulo-mcp with the Python MCP SDK, and compares its replies with Postulo's own records."""

import json
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import httpx2
from mcp import Client, StdioServerParameters, stdio_client
from mcp.client import Transport
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from harness import (
    BEARER,
    DEMO,
    SERVER,
    WAIT_SECONDS,
    call,
    expect,
    expect_in,
    run,
    serving,
    stored,
    stored_notes,
    text_of,
)

APPLICATION_ID = 1
WRITE = "--write=notes"
# The SDK's modes, and the protocol version that each must arrive at.
LIFECYCLES = {"legacy": "2025-11-25", "auto": "2026-07-28"}


def marked(text: str) -> str:
    return f"«{text}»"


async def lists_tools(client: Client) -> None:
    tools = (await client.list_tools()).tools
    hints = {tool.name: tool.annotations and tool.annotations.read_only_hint for tool in tools}
    expect("list_applications is read-only", hints["list_applications"], True)
    expect("add_note is read-only", hints["add_note"], False)


async def reads(client: Client) -> None:
    page = await call(client, "list_applications", limit=5)
    records = stored("/applications?limit=5")
    expect("count", page["count"], records["count"])
    expect("rows", len(page["items"]), 5)
    expect(
        "applications",
        [(row["id"], row["status"]) for row in page["items"]],
        [(row["id"], row["status"]) for row in records["items"]],
    )


async def writes(client: Client) -> None:
    summary = f"Rang Zoë about {uuid.uuid4()}"
    reply = await call(client, "add_note", application_id=APPLICATION_ID, summary=summary)
    expect("result", reply["result"], "saved")
    expect("stored notes", stored_notes(APPLICATION_ID).count(summary), 1)


async def reports_a_failure(client: Client) -> None:
    result = await client.call_tool("list_applications", {"status": "daydreaming"})
    expect("an unknown status is an error", result.is_error, True)
    expect_in("the valid statuses", "interviewing", text_of(result.content[0]))


async def reads_a_resource(client: Client) -> None:
    resources = (await client.list_resources()).resources
    expect_in("resources", "postulo://summary", [str(resource.uri) for resource in resources])
    result = await client.read_resource(f"postulo://applications/{APPLICATION_ID}")
    application = json.loads(text_of(result.contents[0]))
    listing = stored(f"/applications/{APPLICATION_ID}")["listing"]
    expect("company", application["company"], marked(listing["company"]["name"]))
    expect("title", application["title"], marked(listing["title"]))


async def gets_a_prompt(client: Client) -> None:
    prompts = (await client.list_prompts()).prompts
    expect_in("prompts", "prepare_for_interview", [prompt.name for prompt in prompts])
    listing = stored(f"/applications/{APPLICATION_ID}")["listing"]
    result = await client.get_prompt(
        "prepare_for_interview", {"company": listing["company"]["name"]}
    )
    expect_in("the prompt", marked(listing["title"]), text_of(result.messages[0].content))


CHECKS = (lists_tools, reads, writes, reports_a_failure, reads_a_resource, gets_a_prompt)


@asynccontextmanager
async def over_http(url: str) -> AsyncIterator[Any]:
    async with (
        httpx2.AsyncClient(headers=BEARER, timeout=WAIT_SECONDS) as http,
        streamable_http_client(url, http_client=http) as streams,
    ):
        yield streams


def over_sse(url: str) -> Transport:
    return sse_client(url, headers=BEARER)


async def exercise(name: str, connect: Callable[[], Transport]) -> None:
    """Every check in both lifecycles, on a server that allows notes."""
    for mode, version in LIFECYCLES.items():
        async with Client(connect(), mode=mode) as client:
            expect("protocol version", client.protocol_version, version)
            expect("server", client.server_info and client.server_info.name, "postulo")
            for one in CHECKS:
                await one(client)
        print(f"{name}, {version}: {len(CHECKS)} checks passed")


async def check(_: Path) -> None:
    command = StdioServerParameters(command=SERVER, args=[WRITE], env=DEMO)
    await exercise("stdio", partial(stdio_client, command))
    for transport, connect in (("streamable-http", over_http), ("sse", over_sse)):
        with serving(transport, WRITE) as server:
            await exercise(transport, partial(connect, server.announced))


if __name__ == "__main__":
    run(check)
