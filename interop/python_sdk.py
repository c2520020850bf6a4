"""Drives postulo-mcp with the Python MCP SDK, and compares its replies with Postulo's own records.

POSTULO_URL and POSTULO_TOKEN name the demo behind the server, which must allow notes.
"""

import argparse
import asyncio
import json
import os
import urllib.request
import uuid
from typing import Any

from mcp import Client, StdioServerParameters, types
from mcp.client import Transport
from mcp.client.sse import sse_client

DEADLINE_SECONDS = 60
APPLICATION_ID = 1


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise AssertionError(f"{what}: found {found!r}, wanted {wanted!r}")


def expect_in(what: str, wanted: str, found: str | list[str]) -> None:
    if wanted not in found:
        raise AssertionError(f"{what}: {wanted!r} is not in {found!r}")


def marked(text: str) -> str:
    return f"«{text}»"


def stored(path: str) -> Any:
    """Asks Postulo directly, so that the server is not its own witness."""
    request = urllib.request.Request(
        f"{os.environ['POSTULO_URL']}/api/v1{path}",
        headers={"Authorization": f"Bearer {os.environ['POSTULO_TOKEN']}"},
    )
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with without_proxy.open(request, timeout=DEADLINE_SECONDS) as response:
        return json.load(response)


def text_of(content: object) -> str:
    if not isinstance(content, types.TextContent | types.TextResourceContents):
        raise TypeError(f"not text: {content!r}")
    return content.text


async def call(client: Client, tool: str, **arguments: object) -> Any:
    result = await client.call_tool(tool, arguments)
    text = text_of(result.content[0])
    if result.is_error:
        raise AssertionError(f"{tool} failed: {text}")
    return json.loads(text)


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
    events = stored(f"/applications/{APPLICATION_ID}")["events"]
    expect("stored notes", [event["summary"] for event in events].count(summary), 1)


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


def server(transport: str, target: list[str]) -> StdioServerParameters | Transport | str:
    if transport == "http":
        return target[0]
    if transport == "sse":
        return sse_client(target[0])
    settings = {name: os.environ[name] for name in ("POSTULO_URL", "POSTULO_TOKEN")}
    return StdioServerParameters(command=target[0], args=target[1:], env=settings)


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mode", choices=["legacy", "auto"], required=True)
    parser.add_argument("--expect-version", required=True, help="the protocol version to arrive at")
    parser.add_argument("transport", choices=["stdio", "http", "sse"])
    parser.add_argument("target", nargs="+", help="a command for stdio, or else a URL")
    options = parser.parse_args()

    async with (
        asyncio.timeout(DEADLINE_SECONDS),
        Client(server(options.transport, options.target), mode=options.mode) as client,
    ):
        expect("protocol version", client.protocol_version, options.expect_version)
        expect("server", client.server_info and client.server_info.name, "postulo")
        for check in CHECKS:
            await check(client)
        print(f"{options.transport}, {client.protocol_version}: {len(CHECKS)} checks passed")


if __name__ == "__main__":
    asyncio.run(main())
