//! Takes an advert apart into sentences, each under its heading.

use super::headings::{Section, labels_a_fact, section};
use crate::terms::is_unspaced;

/// A shorter line was ended by its writer, not by the edge of the page.
const MIN_WRAPPED_CHARS: usize = 30;
const MAX_SENTENCE_BYTES: usize = 1500;

pub(super) struct Sentence {
    pub(super) text: String,
    pub(super) section: Section,
    /// Whether it opens an item of a list.
    pub(super) is_item: bool,
}

struct Line {
    text: String,
    has_bullet: bool,
    is_marked: bool,
}

pub(super) fn sentences(advert: &str) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    let mut current = Section::Unknown;
    let mut follows_bullet = false;
    for line in unwrapped_lines(advert) {
        // A paragraph after a list of requirements is not part of it.
        let is_paragraph = !line.has_bullet && !line.is_marked && line.text.split(' ').count() > 3;
        if follows_bullet
            && is_paragraph
            && matches!(current, Section::Required | Section::Optional)
        {
            current = Section::Unknown;
        }
        follows_bullet = line.has_bullet;
        let (label, rest) = line
            .text
            .split_once([':', '：', '】'])
            .unwrap_or((&line.text, ""));
        let (has_colon, rest) = (label.len() < line.text.len(), rest.trim());
        let (mut text, mut here) = (line.text.as_str(), current);
        if rest.is_empty() && (has_colon || !line.has_bullet) {
            let is_marked = line.is_marked || has_colon;
            if let Some(opened) = section(label, is_marked) {
                current = opened;
                // "Experience with Rust or Go:" is more than a heading.
                if section(label, false).is_some()
                    || !has_colon
                    || !matches!(opened, Section::Required | Section::Optional)
                {
                    continue;
                }
                here = Section::Unknown;
            } else if line.is_marked && !has_colon {
                // A subheading, such as "Backend", stays in its section.
                if !matches!(current, Section::Required | Section::Optional)
                    || line.text.split(' ').count() > 2
                {
                    current = Section::Unknown;
                }
                continue;
            }
        } else if has_colon && label.len() < 100 {
            if labels_a_fact(label) {
                continue;
            }
            if let Some(opened) = section(label, false) {
                // "Languages: French" under "Nice to have" stays optional.
                let is_nested = line.has_bullet && current != Section::Unknown;
                if !is_nested {
                    current = opened;
                }
                here = if is_nested && opened == Section::Required {
                    current
                } else {
                    opened
                };
                text = rest;
            }
        }
        for (place, part) in split(text).enumerate() {
            sentences.push(Sentence {
                text: part.to_owned(),
                section: here,
                is_item: place == 0 && line.has_bullet,
            });
        }
    }
    sentences
}

/// The lines without their marks, with wrapped ones joined again.
fn unwrapped_lines(advert: &str) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let mut may_go_on = false;
    for raw in advert
        .lines()
        .flat_map(|line| line.split('\r'))
        .map(str::trim)
    {
        let (content, has_bullet) = without_bullet(raw);
        let is_emphasised = ["**", "__"]
            .iter()
            .any(|mark| content.starts_with(mark) && content.trim_end_matches(':').ends_with(mark));
        let is_capitals = content.len() > 12
            && !content.contains([',', '/'])
            && content.contains(char::is_uppercase)
            && !content.contains(|c: char| c.is_lowercase() || is_unspaced(c));
        let is_marked =
            !has_bullet && (is_emphasised || is_capitals || raw.starts_with(['#', '【', '■', '◆']));
        let words = content
            .trim_start_matches(['#', '■', '◆'])
            .split_whitespace();
        let text = words
            .map(|word| word.trim_matches('_'))
            .collect::<Vec<_>>()
            .join(" ")
            .replace(['*', '`', '\\'], "");
        let is_open = !text.is_empty()
            && !is_marked
            && !text.ends_with(['.', '!', '?', ':', ';', '。', '：']);
        let is_long = raw.chars().nth(MIN_WRAPPED_CHARS).is_some();
        match lines.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if may_go_on && !has_bullet && !is_marked && continues(last, &text) => {
                if last.text.ends_with('-')
                    && text.starts_with(char::is_lowercase)
                    && !text.starts_with("und ")
                {
                    last.text.pop();
                } else if !last.text.ends_with(is_unspaced) {
                    last.text.push(' ');
                }
                last.text.push_str(&text);
            }
            _ => lines.push(Line {
                text,
                has_bullet,
                is_marked,
            }),
        }
        may_go_on = is_open && (is_long || has_bullet || raw.ends_with(','));
    }
    lines
}

fn continues(last: &Line, next: &str) -> bool {
    let last_word = last.text.rsplit(' ').next().unwrap_or("");
    let is_cut_short =
        last.text.ends_with([',', '-', '、']) || crate::terms::STOP_WORDS.has(last_word);
    let is_heading = || next.ends_with([':', '：']) || section(next, false).is_some();
    let is_rest =
        (next.starts_with(char::is_lowercase) || last.has_bullet) && !next.contains([':', '：']);
    (is_cut_short || is_rest)
        && !is_heading()
        && (last.has_bullet || section(&last.text, false).is_none())
}

fn without_bullet(line: &str) -> (&str, bool) {
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if numbered.len() < line.len() {
        numbered
            .strip_prefix(['.', ')', '、', '）'])
            .filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    } else {
        let dashed = || {
            line.strip_prefix(['*', '+'])
                .filter(|rest| rest.starts_with([' ', '\t']))
        };
        line.strip_prefix([
            '-', '–', '—', '•', '·', '・', '●', '○', '◦', '▪', '‣', '►', '✓', '✔', '\u{f0b7}',
        ])
        .or_else(dashed)
    };
    rest.map_or((line, false), |rest| (rest.trim_start(), true))
}

/// Splits at full stops and semicolons, and wherever a sentence grows too long.
fn split(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start();
        let window = &text[..text.floor_char_boundary(MAX_SENTENCE_BYTES)];
        let ends_sentence = |&(at, c): &(usize, char)| match c {
            ';' | '!' | '?' | '。' | '；' | '؛' | '•' => true,
            '.' if window[at + 1..].starts_with(' ') => {
                let word = window[..at].rsplit([' ', '(']).next().unwrap_or("");
                !matches!(
                    word,
                    "e.g"
                        | "i.e"
                        | "z.B"
                        | "z"
                        | "B"
                        | "bzw"
                        | "min"
                        | "Min"
                        | "mind"
                        | "incl"
                        | "ex"
                        | "vs"
                )
            }
            _ => false,
        };
        let end = window
            .char_indices()
            .find(ends_sentence)
            .map_or(window.len(), |(at, c)| at + c.len_utf8());
        let (sentence, rest) = text.split_at(end);
        text = rest;
        (!sentence.is_empty()).then_some(sentence)
    })
}
