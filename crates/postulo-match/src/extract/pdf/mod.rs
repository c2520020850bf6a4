//! PDF. The parser cannot be held to a budget, so it runs in a process that can be ended.

mod child;
mod damage;
mod document;
mod glyphs;
mod layout;
mod parent;
mod protocol;

pub use child::run_pdf_worker;
pub use parent::PdfWorker;
