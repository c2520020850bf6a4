//! Puts our entry into a client's JSON or TOML, and leaves every other byte as it is.

use std::{fs, io::ErrorKind, path::PathBuf};

use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstObject, CstRootNode},
};
use serde_json::{Value, json};
use toml_edit::{DocumentMut, Item, Table};

use super::{Client, Entry};
use crate::cli::Stop;

const NAME: &str = "postulo";
/// What an earlier entry for a port has, and would outrank our command.
const REMOTE_KEYS: [&str; 5] = [
    "url",
    "httpUrl",
    "headers",
    "http_headers",
    "bearer_token_env_var",
];
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct ConfigFile {
    client: Client,
    pub path: PathBuf,
    pub text: String,
}

pub struct Edited {
    pub text: String,
    /// The variables of an earlier entry that are no longer set.
    pub dropped: Vec<String>,
}

impl ConfigFile {
    pub fn empty(client: Client, path: PathBuf) -> Self {
        Self {
            client,
            path,
            text: String::new(),
        }
    }

    pub fn read(client: Client, path: PathBuf) -> Result<Self, Stop> {
        let file = Self::empty(client, path);
        match fs::read_to_string(&file.path) {
            Ok(text) => Ok(Self { text, ..file }),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(file),
            Err(error) => Err(file.left_alone(&error.to_string())),
        }
    }

    /// Whether an entry could be put in it.
    pub fn check(&self) -> Result<(), Stop> {
        self.with(&Entry {
            command: String::new(),
            arguments: Vec::new(),
            variables: Vec::new(),
            secrets: Vec::new(),
        })
        .map(drop)
    }

    pub fn with(&self, entry: &Entry) -> Result<Edited, Stop> {
        let body = self.text.trim_start_matches(BYTE_ORDER_MARK);
        let edited = if self.client == Client::Codex {
            toml(body, self.client, entry)
        } else {
            json(body, self.client, entry)
        };
        let Edited { text, mut dropped } = edited.map_err(|why| self.left_alone(&why))?;
        let is_kept = |name: &str| {
            entry
                .variables
                .iter()
                .any(|(kept, _)| kept == name || kept.strip_suffix("_FILE") == Some(name))
        };
        dropped.retain(|name| !is_kept(name));
        Ok(Edited {
            text: format!("{}{text}", &self.text[..self.text.len() - body.len()]),
            dropped,
        })
    }

    /// The file may hold other servers' secrets, so none of it is quoted.
    fn left_alone(&self, why: &str) -> Stop {
        Stop::failed(format!(
            "{} was left as it is: {why}. Mend it, or add the entry that --print shows by hand.",
            self.path.display()
        ))
    }
}

fn json(text: &str, client: Client, entry: &Entry) -> Result<Edited, String> {
    // Some clients take comments and trailing commas, and none takes more.
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let root = CstRootNode::parse(text, &options)
        .map_err(|error| format!("line {} is not valid JSON", error.line_display()))?;
    let ours = root.object_value_or_create().and_then(|top| {
        top.object_value_or_create(client.servers_key())?
            .object_value_or_create(NAME)
    });
    let ours = ours.ok_or_else(|| {
        format!(
            "`{}.{NAME}` is not inside JSON objects",
            client.servers_key()
        )
    })?;
    let earlier = ours.to_serde_value().unwrap_or_default();

    let variables: serde_json::Map<_, _> = entry
        .variables
        .iter()
        .map(|(name, value)| (name.clone(), json!(value)))
        .collect();
    let transport = (client.names_the_transport() || earlier.get("type").is_some())
        .then(|| ("type", json!("stdio")));
    let members = [
        ("command", json!(entry.command)),
        ("args", json!(entry.arguments)),
        ("env", json!(variables)),
    ];
    for (key, value) in transport
        .into_iter()
        .chain(members)
        .filter(|(key, value)| earlier[key] != *value)
    {
        set(&ours, key, &value);
    }
    REMOTE_KEYS
        .iter()
        .filter_map(|key| ours.get(key))
        .for_each(|member| member.remove());
    let dropped = earlier["env"]
        .as_object()
        .into_iter()
        .flat_map(|variables| variables.keys().cloned())
        .collect();
    Ok(Edited {
        text: root.to_string(),
        dropped,
    })
}

fn set(object: &CstObject, key: &str, value: &Value) {
    fn input(value: &Value) -> CstInputValue {
        match value {
            Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
            Value::Object(members) => CstInputValue::Object(
                members
                    .iter()
                    .map(|(key, value)| (key.clone(), input(value)))
                    .collect(),
            ),
            text => text.as_str().unwrap_or_default().into(),
        }
    }
    match object.get(key) {
        Some(member) => member.set_value(input(value)),
        None => drop(object.append(key, input(value))),
    }
}

fn toml(text: &str, client: Client, entry: &Entry) -> Result<Edited, String> {
    let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
        let before = error
            .span()
            .and_then(|place| text.get(..place.start))
            .unwrap_or_default();
        format!(
            "line {} is not valid TOML",
            before.matches('\n').count() + 1
        )
    })?;
    let mut table = Table::new();
    table.set_implicit(true);
    let servers = document
        .entry(client.servers_key())
        .or_insert(Item::Table(table));
    let new = if servers.is_table() {
        toml_edit::table()
    } else {
        toml_edit::value(toml_edit::InlineTable::new())
    };
    let ours = servers
        .as_table_like_mut()
        .and_then(|servers| servers.entry(NAME).or_insert(new).as_table_like_mut());
    let ours = ours.ok_or_else(|| {
        format!(
            "`{}.{NAME}` is not inside TOML tables",
            client.servers_key()
        )
    })?;

    let earlier = ours
        .get("env")
        .and_then(Item::as_table_like)
        .into_iter()
        .flat_map(|variables| variables.iter());
    let earlier: Vec<_> = earlier
        .map(|(name, value)| {
            (
                name.to_owned(),
                value.as_str().unwrap_or_default().to_owned(),
            )
        })
        .collect();
    let arguments = ours.get("args").and_then(Item::as_array);
    let has_arguments = arguments.is_some_and(|given| {
        given
            .iter()
            .map(|it| it.as_str())
            .eq(entry.arguments.iter().map(|it| Some(it.as_str())))
    });
    let has_command = ours.get("command").and_then(Item::as_str) == Some(&entry.command);
    let variables = entry.variables.iter().map(|(name, value)| (name, value));
    for (key, is_there, value) in [
        (
            "command",
            has_command,
            toml_edit::Value::from(&entry.command),
        ),
        ("args", has_arguments, entry.arguments.iter().collect()),
        ("env", earlier == entry.variables, variables.collect()),
    ] {
        if !is_there {
            ours.insert(key, Item::Value(value));
        }
    }
    REMOTE_KEYS.iter().for_each(|key| drop(ours.remove(key)));
    // The library writes its own line ends.
    let edited = document.to_string();
    let text = if text.contains("\r\n") {
        edited.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        edited
    };
    Ok(Edited {
        text,
        dropped: earlier.into_iter().map(|(name, _)| name).collect(),
    })
}
