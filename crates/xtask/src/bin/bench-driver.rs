//! Runs the benchmarks on binaries that are already built. `cargo xtask bench` starts it.

use clap::Parser;
use xtask::bench::Bench;

fn main() -> anyhow::Result<()> {
    Bench::parse().run()
}
