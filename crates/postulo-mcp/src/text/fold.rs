//! Comparing names as people do: without regard to case or accents.

use icu_normalizer::DecomposingNormalizerBorrowed;

/// The text in lower case, without accents, and with single spaces.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !folded.is_empty() {
            folded.push(' ');
        }
        if word.is_ascii() {
            folded.extend(word.chars().map(|c| c.to_ascii_lowercase()));
            continue;
        }
        let parts = DecomposingNormalizerBorrowed::new_nfkd().normalize_iter(word.chars());
        for c in parts.flat_map(char::to_lowercase) {
            match c {
                // Only these marks are accents. Those of other scripts tell words apart.
                '\u{300}'..='\u{36f}' => {}
                'ß' => folded.push_str("ss"),
                'æ' => folded.push_str("ae"),
                'œ' => folded.push_str("oe"),
                'ø' => folded.push('o'),
                'ł' => folded.push('l'),
                'đ' => folded.push('d'),
                'ı' => folded.push('i'),
                'ς' => folded.push('σ'),
                '’' => folded.push('\''),
                other => folded.push(other),
            }
        }
    }
    folded
}

/// The words of a query, each of which must occur somewhere.
pub struct Words(Vec<String>);

impl Words {
    /// Splits a query at blanks, and drops quotation marks around its words.
    pub fn new(query: &str) -> Self {
        let folded = fold(query);
        let words = folded
            .split(' ')
            .map(|word| word.trim_matches(['"', '\'', '«', '»', '“', '”', ',']));
        Self(
            words
                .filter(|word| !word.is_empty())
                .map(String::from)
                .collect(),
        )
    }

    /// Whether each word occurs in one of the texts.
    pub fn are_in<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> bool {
        let texts: Vec<_> = texts.into_iter().map(fold).collect();
        self.0
            .iter()
            .all(|word| texts.iter().any(|text| text.contains(word)))
    }

    /// Whether these are the words of the text, and it has no others.
    pub fn are(&self, text: &str) -> bool {
        self.0 == Self::new(text).0
    }
}
