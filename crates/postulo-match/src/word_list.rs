//! Fixed lists of words, written as people spell them and compared folded.

use std::sync::OnceLock;

use foldhash::HashSet;

use crate::fold;

/// Entries are parted by blanks. An underscore joins the words of a phrase.
pub(crate) struct WordList {
    source: &'static str,
    folded: OnceLock<HashSet<String>>,
}

impl WordList {
    pub(crate) const fn new(source: &'static str) -> Self {
        Self {
            source,
            folded: OnceLock::new(),
        }
    }

    /// The folded entries, in no fixed order.
    pub(crate) fn entries(&self) -> &HashSet<String> {
        self.folded.get_or_init(|| {
            let entries = self.source.split_whitespace();
            entries.map(|entry| fold(entry).replace('_', " ")).collect()
        })
    }

    pub(crate) fn has(&self, folded: &str) -> bool {
        self.entries().contains(folded)
    }

    /// The length in bytes of the longest entry that the text holds as whole words.
    pub(crate) fn longest_in(&self, folded: &str) -> Option<usize> {
        let occurs = |entry: &&String| {
            // Beyond the alphabets, words take prefixes and suffixes or have no blanks.
            let needs_edges = entry.starts_with(|c| c < '\u{590}');
            folded.match_indices(entry.as_str()).any(|(at, _)| {
                !needs_edges
                    || !(folded[..at].ends_with(char::is_alphanumeric)
                        || folded[at + entry.len()..].starts_with(char::is_alphanumeric))
            })
        };
        self.entries().iter().filter(occurs).map(String::len).max()
    }
}
