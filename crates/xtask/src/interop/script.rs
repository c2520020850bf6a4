//! A check that is a Python script in `interop/`. Its `harness.py` receives what is passed here.

use std::path::Path;

use anyhow::{Context, Result};

use super::{demo::Demo, install, source};

pub fn check(script: &str, server: &Path, demo: &Demo) -> Result<()> {
    crate::execute(
        install::node()?
            .command(&install::python()?)?
            .arg(source(script))
            .env("INTEROP_SERVER", server)
            .env("INTEROP_NPM", install::npm_folder())
            .envs(demo.variables()),
    )
    .with_context(|| format!("interop/{script}"))
}
