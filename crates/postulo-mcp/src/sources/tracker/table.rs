//! Finds the rows and their keys in JSON or CSV.

use csv::{ReaderBuilder, StringRecord};
use serde_json::Value;

use super::{
    Role,
    role::{Field, Key},
};
use crate::{
    reply::{Code, Failure, IntoView},
    sentence,
};

/// The header is among this many rows at the top.
const HEADER_WITHIN: usize = 50;
/// Put after the last line. If it does not come out as a row, an open quotation swallowed it.
const LAST_ROW: &str = "\0";

fn unreadable(message: impl IntoView) -> Failure {
    Failure::new(Code::Unreadable, message)
}

pub fn json(text: &str) -> Result<Vec<Role>, Failure> {
    let top = serde_json::from_str(text).map_err(|error| {
        unreadable(sentence![
            "The tracker file is not valid JSON: see line ",
            error.line(),
            ", column ",
            error.column(),
            "."
        ])
    })?;
    let Value::Array(rows) = top else {
        return Err(unreadable(
            "The tracker file must be a JSON array, with one object for each role.",
        ));
    };
    let role = |(number, row)| match row {
        Value::Object(members) => Role::new(
            number,
            members
                .iter()
                .map(|(key, value)| (Key::new(key), cell(value))),
        )
        .map(Ok),
        blank if cell(&blank).trim().is_empty() => None,
        _ => Some(Err(unreadable(sentence![
            "Row ",
            number,
            " of the tracker file is not a JSON object."
        ]))),
    };
    (1_usize..).zip(rows).filter_map(role).collect()
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join("\n"),
        other => other.to_string(),
    }
}

pub fn csv(text: &str) -> Result<Vec<Role>, Failure> {
    let text = format!("{text}\n{LAST_ROW}");
    let (delimiter, header_row, header) = header(&text).ok_or_else(|| {
        unreadable("The tracker file has no header row with a `company` column in its first 50 rows. It must be CSV, or a JSON array.")
    })?;
    let keys: Vec<_> = header.iter().map(Key::new).collect();
    let (mut roles, mut last) = (Vec::new(), header_row);
    for (number, record) in rows(&text, delimiter).filter(|(number, _)| *number > header_row) {
        if record.iter().eq([LAST_ROW]) {
            roles.pop_if(|last: &mut Role| last.is_total());
            return Ok(roles);
        }
        last = number;
        if has_stray_quote(&text, &record) {
            break;
        }
        let key = |column: usize| keys.get(column).cloned().unwrap_or_default();
        // Joining two exports repeats the header.
        if record != header {
            let mut role = Role::new(
                number,
                record
                    .iter()
                    .enumerate()
                    .map(|(column, cell)| (key(column), cell.into())),
            );
            let overflows = record
                .iter()
                .skip(header.len())
                .any(|cell| !cell.trim().is_empty());
            role.iter_mut().for_each(|role| role.overflows = overflows);
            roles.extend(role);
        }
    }
    Err(unreadable(sentence![
        "A quotation mark that opens in row ",
        last,
        " of the tracker file is not closed at the end of its cell."
    ]))
}

/// Whether a cell of several lines was not quoted as a whole, and so has swallowed the rows below it.
fn has_stray_quote(text: &str, record: &StringRecord) -> bool {
    let mut long_cells = record.iter().filter(|cell| cell.contains(['\n', '\r']));
    long_cells.any(|cell| {
        let rest = text
            .get(record.position().map_or(0, |place| place.byte() as usize)..)
            .unwrap_or_default()
            .trim_start();
        let written =
            &rest[..rest.floor_char_boundary(2 * record.as_slice().len() + 3 * record.len())];
        !written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
    })
}

/// The delimiter, place and cells of the first row that names the most fields, `company` among them.
fn header(text: &str) -> Option<(u8, usize, StringRecord)> {
    let candidates = b",;\t|".iter().flat_map(|delimiter| {
        rows(text, *delimiter)
            .take(HEADER_WITHIN)
            .map(|(number, record)| (*delimiter, number, record))
    });
    candidates
        .filter(|(.., record)| {
            record
                .iter()
                .any(|cell| Field::named(cell) == Some(Field::Company))
        })
        .min_by_key(|(_, number, record)| {
            (
                std::cmp::Reverse(record.iter().filter_map(Field::named).count()),
                *number,
            )
        })
}

/// Each record with its row's number in a spreadsheet, where empty lines count and a cell's own line breaks do not.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    reader
        .into_records()
        .flatten()
        .scan(1, move |number, record| {
            let (before, after) = text.as_bytes().split_at(record.position()?.byte() as usize);
            let is_break = |byte: &&u8| matches!(byte, b'\r' | b'\n');
            let gap = before
                .iter()
                .rev()
                .take_while(is_break)
                .chain(after.iter().take_while(is_break));
            let count = |wanted| gap.clone().filter(|byte| **byte == wanted).count();
            *number += count(b'\n').max(count(b'\r'));
            Some((*number, record))
        })
}
