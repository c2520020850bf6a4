//! Drives the debug binary with pinned clients that others wrote.

mod demo;
mod inspector;
mod install;
mod python_sdk;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::cargo;

#[derive(clap::Args)]
pub struct Arguments {
    /// Which checks to run; all by default.
    checks: Vec<Check>,
    /// Install what the checks need, and run none.
    #[arg(long)]
    install_only: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Check {
    /// The Python `mcp` SDK, in both protocol lifecycles.
    PythonSdk,
    /// The Inspector's strict check of the tools' schemas.
    Inspector,
}

impl Check {
    fn install(self) -> Result<()> {
        match self {
            Self::PythonSdk => install::python().map(drop),
            Self::Inspector => install::node().map(drop),
        }
    }

    fn run(self, server: &Path, demo: &Path) -> Result<()> {
        // Each check writes to a demo of its own.
        let demo = demo::Demo::start(demo)?;
        match self {
            Self::PythonSdk => python_sdk::check(server, &demo),
            Self::Inspector => inspector::check(server, &demo),
        }
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    let checks = match arguments.checks.as_slice() {
        [] => Check::value_variants(),
        chosen => chosen,
    };
    if arguments.install_only {
        return checks.iter().try_for_each(|check| check.install());
    }
    let [server, demo] = cargo::binaries("dev", ["postulo-mcp", "postulo-demo"])?;
    let mut failures = 0;
    for check in checks {
        match check.run(&server, &demo) {
            Ok(()) => println!("{check:?}: ok"),
            Err(error) => {
                println!("{check:?}: FAILED: {error:#}");
                failures += 1;
            }
        }
    }
    ensure!(
        failures == 0,
        "{failures} of {} checks failed",
        checks.len()
    );
    Ok(())
}

/// A committed script or list of pins.
fn source(name: &str) -> PathBuf {
    crate::root().join("interop").join(name)
}

/// A place for something installed or temporary.
fn scratch(name: &str) -> PathBuf {
    crate::root().join("target/interop").join(name)
}
