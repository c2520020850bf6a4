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
