//! Finds who a résumé is about and how to reach them, so that ranking can be blind to both.

mod contact;
mod lists;
mod name;

use std::ops::Range;

use crate::fold;
use crate::terms::{is_mark, is_unspaced};
use contact::{is_address, links, reaches_someone};
use lists::{CHANNELS, CONTACT_HEADINGS, DOCUMENT_TITLES, PERSONAL_LABELS, SECTIONS};
use name::names_occupation;

const MAX_HEADER_LINES: usize = 10;
/// A longer line is prose, of which only the links are personal.
const MAX_LINE_BYTES: usize = 400;
const MAX_LABEL_BYTES: usize = 30;

/// Where a résumé has its owner's name and contact details: in order, without overlaps.
pub(crate) fn details(text: &str) -> Vec<Range<usize>> {
    let lines: Vec<&str> = text
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let titles = lines
        .iter()
        .take(2)
        .take_while(|line| {
            is_heading(line, &DOCUMENT_TITLES)
                || is_heading(line, &CONTACT_HEADINGS)
                || **line == "---"
        })
        .count();
    let lines = &lines[titles..];
    let header = header(lines);
    let has_contact = header.iter().any(|line| is_contact_line(line));
    // A lone line is all the content there is.
    let may_have_name = (lines.len() > 1 || has_contact)
        && !header.first().is_some_and(|line| has_personal_label(line));
    let name = may_have_name
        .then(|| name::find(header, has_contact))
        .flatten();

    let mut found: Vec<&str> = name.into_iter().collect();
    contact_block(header, &mut found);
    // A name that is certain is also looked for in page footers.
    let repeated =
        name.filter(|name| has_contact && !name.chars().all(|c| c.is_ascii_alphanumeric()));
    for (row, &line) in lines.iter().enumerate() {
        found.extend(links(line, false).map(|link| &line[link]));
        if line.len() > MAX_LINE_BYTES {
            continue;
        }
        if let Some(name) = repeated.filter(|name| line.contains(name)) {
            found.extend(
                fields(line).filter_map(|field| {
                    bare(field).get(..name.len()).filter(|start| *start == name)
                }),
            );
        }
        if row < header.len() {
            continue;
        }
        if line.len() <= 2 * MAX_LABEL_BYTES && is_heading(line, &CONTACT_HEADINGS) {
            contact_block(self::header(&lines[row + 1..]), &mut found);
        } else if reaches_someone(line) {
            found.extend(fields(line).filter(|field| is_detail(field)));
            let around = &lines[row.saturating_sub(1)..lines.len().min(row + 2)];
            found.extend(around.iter().filter(|line| {
                line.len() <= MAX_LINE_BYTES && is_address(line) && !names_occupation(line)
            }));
        } else if has_personal_label(line) {
            found.extend(fields(line).next());
        }
    }
    merged(found.into_iter().map(|part| span_in(text, part)).collect())
}

/// Where any text has email addresses and links.
pub(crate) fn links_in(text: &str) -> Vec<Range<usize>> {
    links(text, false).collect()
}

/// The lines before the first section.
fn header<'a, 'b>(lines: &'b [&'a str]) -> &'b [&'a str] {
    let opens_section = |(row, line): (usize, &&str)| {
        line.len() > MAX_LINE_BYTES || {
            let folded = fold(line);
            // On the first line, "Key Largo" may be a name and "Skills" is not.
            let is_bare =
                row > 0 || line.contains(':') || words(&folded).all(|word| SECTIONS.has(word));
            is_bare
                && words(&folded).next().is_some_and(|word| SECTIONS.has(word))
                && (!is_contact_line(line)
                    || line.contains(':') && line.split(' ').count() > 3 && !reaches_someone(line))
        }
    };
    let lines = &lines[..lines.len().min(MAX_HEADER_LINES)];
    &lines[..lines
        .iter()
        .enumerate()
        .position(opens_section)
        .unwrap_or(lines.len())]
}

fn contact_block<'a>(lines: &[&'a str], found: &mut Vec<&'a str>) {
    let is_contact: Vec<bool> = lines.iter().map(|line| is_contact_line(line)).collect();
    let first = is_contact.iter().position(|&is| is).unwrap_or(usize::MAX);
    let last = is_contact.iter().rposition(|&is| is).unwrap_or(0);
    let mut follows_detail = true;
    for (row, &line) in lines.iter().enumerate() {
        let before = found.len();
        found.extend(
            links(
                line,
                is_contact[row] && line.split_whitespace().count() < 20,
            )
            .map(|link| &line[link]),
        );
        let is_among_details = is_contact[row] || (row > first && row < last);
        for field in fields(line) {
            let is_town =
                row > 0 && row < last && field.matches(',').count() == 1 && is_detail(field);
            let is_near = row <= last.max(1) + 1 || follows_detail;
            let is_postal = || {
                is_near
                    && lines.len() > 1
                    && is_address(field)
                    && (row < last || !names_occupation(field))
            };
            if is_town
                || has_personal_label(field)
                || (is_among_details && is_detail(field))
                || is_postal()
            {
                found.push(field);
            }
        }
        follows_detail = found.len() > before;
    }
}

fn is_contact_line(line: &str) -> bool {
    reaches_someone(line)
        || has_personal_label(line)
        || links(line, line.split_whitespace().count() <= 3)
            .next()
            .is_some()
}

/// Whether a field that stands among contact details is one, rather than a title or a sentence.
fn is_detail(field: &str) -> bool {
    let mut rest = field.to_owned();
    for link in links(field, true) {
        rest.replace_range(link.clone(), &" ".repeat(link.len()));
    }
    let is_label = |word: &str| {
        let word = fold(word);
        CHANNELS.has(&word) || PERSONAL_LABELS.has(&word)
    };
    let others: Vec<&str> = words(&rest)
        .filter(|word| !is_label(word) && word.starts_with(char::is_alphabetic))
        .collect();
    let is_prose = others
        .iter()
        .filter(|word| word.chars().count() > 3 && word.starts_with(char::is_lowercase))
        .count()
        > 1
        || others.len() > 6
        || rest.chars().filter(|&c| is_unspaced(c)).count() > 16;
    is_address(&rest) || !(is_prose || names_occupation(&others.join(" ")))
}

fn has_personal_label(line: &str) -> bool {
    let start = &line[..line.floor_char_boundary(MAX_LABEL_BYTES)];
    start
        .split_once([':', '：'])
        .is_some_and(|(label, _)| PERSONAL_LABELS.has(&fold(bare(label))))
}

fn is_heading(line: &str, headings: &crate::word_list::WordList) -> bool {
    line.len() <= 2 * MAX_LABEL_BYTES && headings.has(&fold(bare(line)))
}

/// The text without the marks around it.
fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| !c.is_alphanumeric() && !is_mark(c))
}

/// The parts of a line that bars, bullets, dashes or wide gaps set apart.
fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(['|', '｜', '·', '•', '—', '–', '\t'])
        .flat_map(|part| part.split(" - "))
        .flat_map(|part| part.split(" / "))
        .flat_map(|part| part.split("   "))
        .map(str::trim)
        .filter(|field| !field.is_empty())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !is_mark(c))
        .filter(|word| !word.is_empty())
}

/// Where a slice of the text stands in it.
fn span_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

fn merged(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    spans
}
