//! Turns files into text, away from the thread that answers calls.

use std::{path::PathBuf, sync::Arc};

use postulo_client::Untrusted;
use postulo_match::{PdfWorker, Unreadable};
use tokio::sync::Semaphore;

use crate::reply::{Code, Failure};

/// The first argument that makes this program a PDF reader.
pub const PDF_WORKER: &str = "internal-read-pdf";
/// Each may be a process that uses its whole allowance of memory.
const FILES_AT_ONCE: usize = 2;

#[derive(Clone)]
pub struct Extractor {
    worker: PdfWorker,
    slots: Arc<Semaphore>,
}

impl Extractor {
    pub fn new(program: PathBuf) -> Self {
        Self {
            worker: PdfWorker {
                program,
                argument: PDF_WORKER,
            },
            slots: Arc::new(Semaphore::new(FILES_AT_ONCE)),
        }
    }

    pub async fn text(&self, bytes: Vec<u8>) -> Result<Untrusted, Unreadable> {
        let (slot, worker) = (
            self.slots.clone().acquire_owned().await,
            self.worker.clone(),
        );
        let extracting = tokio::task::spawn_blocking(move || {
            // Held here, because the work goes on even if the call is cancelled.
            let _slot = slot;
            postulo_match::extract(&bytes, &worker)
        });
        Ok(extracting.await.unwrap_or(Err(Unreadable::Broken))?.into())
    }
}

impl From<Unreadable> for Failure {
    fn from(unreadable: Unreadable) -> Self {
        let code = match unreadable {
            Unreadable::TooLarge | Unreadable::TooComplex => Code::TooLarge,
            _ => Code::Unreadable,
        };
        Self::new(code, unreadable.advice())
    }
}
