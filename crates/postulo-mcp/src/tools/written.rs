//! What every write's reply and search for a repeat have in common.

use jiff::{SignedDuration, Timestamp};
use postulo_client::Untrusted;

use crate::{
    object,
    reply::{Outcome, View},
};

/// The reply to a write that was made.
pub fn saved(record: View) -> Outcome {
    Ok(object! { "result": "saved" }
        .and(record)
        .shortened(crate::reply::DEFAULT_PAGE, View::default()))
}

/// The reply to a write that was not needed.
pub fn already_there(record: View) -> Outcome {
    Ok(object! { "result": "already_there" }
        .and(record)
        .shortened(crate::reply::DEFAULT_PAGE, View::default()))
}

/// Whether stored text is what was given, apart from line endings and outer blanks.
pub fn same(stored: &Untrusted, given: Option<&str>) -> bool {
    stored
        .unmarked()
        .trim()
        .lines()
        .eq(given.unwrap_or_default().trim().lines())
}

/// Whether a record with no stated time is new enough to be this very write.
pub fn is_recent(made: Timestamp, now: Timestamp) -> bool {
    now.duration_since(made).abs() <= SignedDuration::from_mins(10)
}
