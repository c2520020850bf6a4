//! What happens to other people's words on their way to a model, and back.

mod fold;
mod imitation;
mod invisible;
mod markers;

pub use self::{
    fold::{Words, fold},
    markers::{clean_label, clean_prose, strip_markers},
};
pub(crate) use self::{
    invisible::is_joined_at,
    markers::{FenceCode, fits_label},
};
