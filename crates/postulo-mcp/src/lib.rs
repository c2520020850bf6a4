//! An MCP server that lets an AI agent work on a job search.
//!
//! A call travels one way: `transport` → `server` → [`arguments`] → [`tools`] → `sources` →
//! `views` → [`reply`]. See `docs/architecture.md`.

mod allowance;
pub mod arguments;
mod audit;
mod cache;
pub mod cli;
mod person;
mod private;
pub mod reply;
mod server;
mod settings;
mod sources;
pub mod text;
pub mod tools;
mod transport;
mod views;
mod write_kind;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use crate::{
    person::{Clock, Person},
    server::Server,
    settings::{Environment, Policy, Setup},
    sources::{Source, tracker::parse as parse_tracker},
    write_kind::{WriteKind, WriteKinds},
};

/// Our locks guard values that are whole between statements, so one call's panic need not spread.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// 32 hex digits that cannot be guessed.
fn random_hex() -> std::io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_ne_bytes(bytes)))
}
