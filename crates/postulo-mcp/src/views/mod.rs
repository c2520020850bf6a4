//! How each kind of record looks in a reply: what a model can use, and nothing else.

pub mod applications;
pub mod companies;
pub mod documents;
pub mod fit;
pub mod insights;
pub mod listings;
pub mod roles;
pub mod schedule;

use postulo_client::Untrusted;

use crate::reply::{View, label};

/// How many bytes one row of a list may take before its long text is left for the detail.
const ROW: usize = 1_500;

fn labels<'a>(texts: impl IntoIterator<Item = &'a Untrusted>) -> View {
    View::list(texts.into_iter().map(label))
}
