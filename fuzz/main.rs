//! Fuzzes the reader that `PROPERTY` names. See `docs/architecture.md`.

#![no_main]

#[path = "../tests/src/properties.rs"]
mod properties;

use std::sync::LazyLock;

static PROPERTY: LazyLock<properties::Property> = LazyLock::new(|| {
    let wanted = std::env::var("PROPERTY").unwrap_or_default();
    let found = properties::ALL.iter().find(|(name, _)| *name == wanted);
    found.expect("PROPERTY names one of properties::ALL").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PROPERTY(&String::from_utf8_lossy(bytes)));
