//! What happens to other people's words on their way to a model, and back.

mod fold;
mod imitation;
mod invisible;
mod markers;

pub(crate) use self::markers::{FenceCode, fits_label};
pub use self::{
    fold::{Words, fold},
    markers::{clean_label, clean_prose, strip_markers},
};
