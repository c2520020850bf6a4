//! Measures the server from outside, and prints Markdown.

mod api;
mod baseline;
mod cases;
mod report;
mod session;
mod tasks;
mod tools;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};

/// A part of the report.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Section {
    /// Start-up, memory and time per call, beside a bare rmcp relay.
    Baseline,
    /// Time, reply size and API requests of every tool.
    Tools,
    /// A person's questions, against an API with latency.
    Tasks,
}

/// What to measure.
#[derive(Parser)]
pub struct Bench {
    /// The sections to print; all by default.
    sections: Vec<Section>,
    /// The postulo-mcp binary.
    #[arg(long)]
    server: PathBuf,
    /// The bare-relay binary.
    #[arg(long)]
    relay: PathBuf,
}

impl Bench {
    /// Measures each section and prints it.
    ///
    /// # Errors
    /// If a server does not start, a call fails, or a tool has no case.
    pub fn run(&self) -> Result<()> {
        if cfg!(debug_assertions) {
            println!("**The driver and the API are not optimised. Use `cargo xtask bench`.**\n");
        }
        println!("{}", report::machine());
        let sections = match self.sections.as_slice() {
            [] => Section::value_variants(),
            chosen => chosen,
        };
        for section in sections {
            match section {
                Section::Baseline => baseline::run(self),
                Section::Tools => tools::run(self),
                Section::Tasks => tasks::run(self),
            }
            .with_context(|| format!("in section {section:?}"))?;
        }
        Ok(())
    }
}
