//! Reads the text of a job seeker's documents, without the network.

mod extract;

pub use extract::{EXTENSIONS, MAX_FILE_BYTES, PdfWorker, Unreadable, extract, run_pdf_worker};
