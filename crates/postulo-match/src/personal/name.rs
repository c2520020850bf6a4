//! Tells a person's name from a job title or a list of skills.

use super::contact::{is_address, is_email, links};
use super::lists::{DEGREES, FIELDS, OCCUPATION_PARTS, OCCUPATIONS, PARTICLES};
use super::{fields, words};
use crate::fold;
use crate::terms::{STOP_WORDS, is_mark, is_unspaced};

/// A name is not looked for further down, or without contact details beyond the first line.
const MAX_LINES: usize = 3;

/// The name in the lines above the first section, as it is written there.
pub(super) fn find<'a>(header: &[&'a str], has_contact: bool) -> Option<&'a str> {
    let first_line = *header.first()?;
    let first = fields(first_line).next().map(leading_name)?;
    let is_sure = has_contact || first_line.starts_with("# ");
    let is_title = if has_contact {
        names_role(first)
    } else {
        names_occupation(first)
    };
    if is_shaped_like_one(first, is_sure) && (!is_title || is_in_email(first, header)) {
        return Some(first);
    }
    if !has_contact {
        return None;
    }
    // A title may stand above the name, and the name then stands above the contact details.
    let has_link = |line: &str| links(line, true).next().is_some();
    let last_contact = header
        .iter()
        .rposition(|line| has_link(line) || super::reaches_someone(line))?;
    let lines = header.iter().take(MAX_LINES).enumerate();
    let mut candidates =
        lines.flat_map(|(row, line)| fields(line).map(move |field| (row, leading_name(field))));
    let below_title = candidates.find(|&(row, field)| {
        is_shaped_like_one(field, false)
            && !names_occupation(field)
            && !is_address(field)
            && (row <= last_contact || is_in_email(field, header))
    });
    // Of two titles in a row, the first is a name after all.
    let is_above_title =
        last_contact > 1 && names_occupation(header[1]) && is_shaped_like_one(first, false);
    below_title
        .map(|(_, field)| field)
        .or(is_above_title.then_some(first))
}

/// The field up to what may follow a name: degrees, a title, pronouns or a link.
fn leading_name(field: &str) -> &str {
    let field = &field[..links(field, true)
        .next()
        .map_or(field.len(), |link| link.start)];
    let field = field.split(['(', '（', '<']).next().unwrap_or(field);
    let field = match field.split_once(',') {
        Some((name, rest)) if words(rest).any(|word| DEGREES.has(&fold(word))) => name,
        Some((name, rest)) if words(name).count() > 1 && !is_list(rest) => name,
        _ => field,
    };
    field
        .trim_matches(|c: char| !c.is_alphanumeric() && !is_mark(c) && c != '+' && c != '#')
        .trim_start_matches(['#', ' '])
}

fn is_list(rest: &str) -> bool {
    rest.contains(',') && !names_occupation(rest) && !is_address(rest)
}

/// When a name is expected, one word, small letters or a number will do.
fn is_shaped_like_one(text: &str, is_expected: bool) -> bool {
    let is_allowed = |c: char| {
        c.is_alphabetic()
            || is_mark(c)
            || c.is_whitespace()
            || ".,-'’\"“”・".contains(c)
            || (is_expected && (c.is_numeric() || "+#".contains(c)))
    };
    if !text.starts_with(char::is_alphabetic)
        || !text.chars().all(is_allowed)
        || text.matches(',').count() > usize::from(is_expected)
    {
        return false;
    }
    let letters = text.chars().filter(|&c| is_unspaced(c)).count();
    if letters > 0 {
        let is_in_two_parts = text.contains([' ', '\u{3000}', '・']);
        return letters
            <= if is_in_two_parts {
                30
            } else if is_expected {
                8
            } else {
                4
            };
    }
    let count = text.split_whitespace().count();
    let is_small = |word: &&str| {
        word.starts_with(char::is_lowercase)
            && !word.contains(char::is_uppercase)
            && !PARTICLES.has(word)
    };
    if text.split_whitespace().any(|word| is_small(&word)) {
        let is_all_small = !text.contains(char::is_uppercase);
        return is_expected
            && is_all_small
            && count <= 3
            && !words(text).any(|word| STOP_WORDS.has(word));
    }
    let is_korean = text.starts_with(|c| matches!(c, '가'..='힣'));
    count <= 6 && (count > 1 || is_expected || is_korean)
}

pub(super) fn names_occupation(text: &str) -> bool {
    names_role(text) || words(&fold(text)).any(|word| FIELDS.has(word))
}

fn names_role(text: &str) -> bool {
    let folded = fold(text);
    words(&folded).any(|word| OCCUPATIONS.has(word))
        || OCCUPATION_PARTS
            .entries()
            .iter()
            .any(|part| folded.contains(part.as_str()))
}

fn is_in_email(name: &str, header: &[&str]) -> bool {
    let name = fold(name);
    let mut emails = header
        .iter()
        .flat_map(|line| line.split_whitespace())
        .filter(|word| is_email(word));
    emails.any(|email| {
        let user = fold(email.split('@').next().unwrap_or(email));
        words(&name).any(|word| word.len() > 2 && user.contains(word))
    })
}
