//! Where records come from.

mod extractor;
pub mod postulo;

pub(crate) use self::extractor::{Extractor, PDF_WORKER};
use crate::Person;

/// What a tool, resource or prompt needs to be configured.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// A Postulo instance, or the demo.
    Postulo,
}

impl Source {
    /// The settings that turn it on.
    pub fn settings(self) -> &'static str {
        match self {
            Self::Postulo => "POSTULO_URL and POSTULO_TOKEN",
        }
    }

    pub(crate) fn is_on(self, person: &Person) -> bool {
        match self {
            Self::Postulo => person.postulo.is_some(),
        }
    }
}
