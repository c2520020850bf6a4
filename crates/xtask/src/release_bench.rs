//! Builds what the benchmarks time, and hands over to their optimised driver.

use std::{path::PathBuf, process::Command};

use anyhow::{Context, Result};
use clap::ValueEnum;
use xtask::bench::Section;

use crate::cargo;

#[derive(clap::Args)]
pub struct Arguments {
    /// What to measure; everything by default.
    sections: Vec<Section>,
    /// Measure this postulo-mcp instead of building one.
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
}

pub fn run(Arguments { sections, binary }: Arguments) -> Result<()> {
    // The driver needs no LTO, but a profile without it would compile every dependency again.
    let [server, relay, driver] = match binary {
        Some(path) => {
            let server = path
                .canonicalize()
                .with_context(|| format!("--binary {}", path.display()))?;
            let [relay, driver] = cargo::binaries("release", ["bare-relay", "bench-driver"])?;
            [server, relay, driver]
        }
        None => cargo::binaries("release", ["postulo-mcp", "bare-relay", "bench-driver"])?,
    };
    let names = sections.iter().filter_map(Section::to_possible_value);
    crate::execute(
        Command::new(driver)
            .arg("--server")
            .arg(server)
            .arg("--relay")
            .arg(relay)
            .args(names.map(|name| name.get_name().to_owned())),
    )
}
