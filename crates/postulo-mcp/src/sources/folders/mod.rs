//! Folders of résumés, job descriptions and reports. Every access goes through cap-std, which
//! lets no path or link lead out of its folder.

mod index;
mod reports;
mod shelf;

pub(crate) use self::{
    index::Index,
    reports::Reports,
    shelf::{File, Listing, Shelf, has_known_extension},
};
use crate::{
    reply::{Code, Failure, quoted},
    sentence,
};

/// Refuses a path where a file's name belongs.
fn only_a_name(name: &str) -> Result<(), Failure> {
    if name.contains(['/', '\\']) || name == ".." {
        Err(leads_out(name))
    } else {
        Ok(())
    }
}

fn leads_out(name: &str) -> Failure {
    let message = sentence![
        quoted(name),
        " is a path or a link that is not followed. Give the name of a file that is in the folder itself."
    ];
    Failure::new(Code::Forbidden, message)
}
