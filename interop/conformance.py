"""Runs the official conformance suite, and holds what it finds to conformance.toml."""

import asyncio
import json
import re
import subprocess
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from bearer_proxy import bearer_proxy
from harness import LOOPBACK, NPM, expect, run, serving

SUITE = NPM / "node_modules/.bin/conformance"
PLAN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())


class Finding(NamedTuple):
    revision: str
    scenario: str
    check: str
    status: str


def scenarios() -> dict[str, list[str]]:
    """The suite's scenarios, each with its revisions."""
    listing = subprocess.check_output([SUITE, "list", "--server"], text=True)
    found = re.findall(r"^ +- (\S+)(?: \[(.*)\])?", listing, re.MULTILINE)
    return {name: revisions.split(",") for name, revisions in found}


def plan_covers(suite: list[str]) -> None:
    left_out = [name for group in PLAN["left_out"] for name in group["scenarios"]]
    listed, known = Counter(PLAN["applies"] + left_out), Counter(suite)
    expect("scenarios that conformance.toml lacks", list(known - listed), [])
    expect("scenarios listed twice, or not in the suite", list(listed - known), [])


async def checks_of(url: str, revision: str, scenario: str, folder: Path) -> list[Any]:
    options = {"url": url, "spec-version": revision, "scenario": scenario, "output-dir": folder}
    suite = await asyncio.create_subprocess_exec(
        SUITE,
        "server",
        *(f"--{name}={value}" for name, value in options.items()),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    # Its exit status cannot tell an expected failure from a new one.
    output, _ = await suite.communicate()
    reports = folder.glob("*/checks.json")
    checks = [check for report in reports for check in json.loads(report.read_text())]
    if not checks:
        raise AssertionError(f"{scenario} checked nothing at {revision}:\n{output.decode()}")
    return checks


def compare(found: dict[Finding, str]) -> None:
    expected = {
        Finding(entry["revision"], entry["scenario"], check, entry["status"])
        for entry in PLAN["expected"]
        for check in entry["checks"]
    }
    faults = [f"new: {' '.join(new)}: {found[new]}" for new in found.keys() - expected]
    faults += [f"no longer so: {' '.join(stale)}" for stale in expected - found.keys()]
    if faults:
        raise AssertionError("\n".join(["the suite and conformance.toml differ", *sorted(faults)]))


async def check(folder: Path) -> None:
    suite = scenarios()
    plan_covers(list(suite))
    runs = [
        (revision, scenario)
        for scenario in PLAN["applies"]
        for revision in PLAN["revisions"]
        if revision in suite[scenario]
    ]
    expect("scenarios with no revision", set(PLAN["applies"]) - {name for _, name in runs}, set())

    statuses: Counter[str] = Counter()
    found: dict[Finding, str] = {}
    # `Host` passes through the proxy unchanged, and so carries the proxy's port.
    with serving("streamable-http", f"--allowed-host={LOOPBACK}") as server:
        async with bearer_proxy(server.announced) as url:
            for revision, scenario in runs:
                for one in await checks_of(url, revision, scenario, folder / revision / scenario):
                    statuses[one["status"]] += 1
                    if one["status"] not in ("SUCCESS", "INFO"):
                        finding = Finding(revision, scenario, one["id"], one["status"])
                        found[finding] = one.get("errorMessage", one["description"])
    compare(found)
    counts = ", ".join(f"{count} {status.lower()}" for status, count in statuses.most_common())
    print(f"{len(PLAN['applies'])} of {len(suite)} scenarios, {len(runs)} runs: {counts}")


if __name__ == "__main__":
    run(check)
