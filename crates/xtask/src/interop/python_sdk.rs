//! The Python SDK works with the server, both with a handshake and without one.

use std::{path::Path, process::Command};

use anyhow::{Context, Result};

use super::{demo::Demo, install, source};

/// The SDK's modes, and the protocol version that each must arrive at.
const LIFECYCLES: [(&str, &str); 2] = [("legacy", "2025-11-25"), ("auto", "2026-07-28")];

pub fn check(server: &Path, demo: &Demo) -> Result<()> {
    let python = install::python()?;
    for (mode, version) in LIFECYCLES {
        crate::execute(
            Command::new(&python)
                .arg(source("python_sdk.py"))
                .args(["--mode", mode, "--expect-version", version, "stdio", "--"])
                .arg(server)
                .arg("--write=notes")
                .envs(demo.variables()),
        )
        .with_context(|| format!("in {mode} mode"))?;
    }
    Ok(())
}
