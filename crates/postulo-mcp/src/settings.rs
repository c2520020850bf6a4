//! From flags and environment variables to a [`Person`].

use std::{collections::HashMap, io, path::PathBuf, sync::Arc, time::Duration};

use jiff::{Timestamp, tz::TimeZone};
use postulo_client::{Instance, SettingError, Token, setting};

use crate::{
    Clock, Person, WriteKinds,
    sources::{
        Extractor,
        postulo::{Account, TokenSource, WriteLimits, start_demo},
    },
};

/// What the process was started in.
#[derive(Clone)]
pub struct Environment {
    /// The environment variables.
    pub variables: HashMap<String, String>,
    /// The time.
    pub clock: Clock,
    /// How long one call may take.
    pub patience: Duration,
    /// This program, which is started again to read a PDF.
    pub program: PathBuf,
}

impl Environment {
    /// These variables, with the real clock.
    pub fn new(variables: impl IntoIterator<Item = (String, String)>) -> Self {
        Self {
            variables: variables.into_iter().collect(),
            clock: Arc::new(Timestamp::now),
            patience: Duration::from_secs(28),
            program: std::env::current_exe().unwrap_or_default(),
        }
    }

    /// This process's own.
    pub fn current() -> Self {
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        Self::new(std::env::vars_os().map(|(name, value)| (text(name), text(value))))
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        setting(self.variables.get(name)?)
    }

    pub(crate) fn instance(&self) -> Result<Instance, SettingError> {
        Instance::from_variables(|name| self.variables.get(name).cloned())
    }

    fn token(&self) -> Result<TokenSource, SettingError> {
        match (self.get("POSTULO_TOKEN"), self.get("POSTULO_TOKEN_FILE")) {
            (None, Some(path)) => Ok(TokenSource::File(path.into())),
            (token, _) => Token::new(token.unwrap_or_default()).map(TokenSource::Fixed),
        }
    }

    fn zone(&self) -> Result<Option<TimeZone>, SettingError> {
        let zone = self
            .get("POSTULO_MCP_TIME_ZONE")
            .map(TimeZone::get)
            .transpose();
        zone.map_err(|_| {
            SettingError("POSTULO_MCP_TIME_ZONE is not a zone's name, such as Europe/Paris.")
        })
    }
}

/// The flags that say what may be done.
#[derive(Debug, Clone, clap::Args)]
pub struct Policy {
    /// Allow writing: `all`, or kinds joined by commas. Off unless given.
    #[arg(long, global = true, value_name = "KINDS", num_args = 0..=1, default_missing_value = "all", long_help = write_help())]
    pub write: Option<WriteKinds>,
    /// Serve an invented job search from memory, and contact no Postulo.
    #[arg(long, global = true)]
    pub demo: bool,
    /// Status changes allowed per person in 10 minutes; 0 for no limit.
    #[arg(long, global = true, value_name = "N", default_value_t = 10)]
    pub status_limit: usize,
    /// New records allowed per person in 10 minutes; 0 for no limit.
    #[arg(long, global = true, value_name = "N", default_value_t = 60)]
    pub create_limit: usize,
}

fn write_help() -> String {
    format!(
        "Allow writing. Alone or `all`: every kind. Or some of these, joined by commas: {}.",
        WriteKinds::all().names().join(", ")
    )
}

impl Policy {
    pub(crate) fn writes(&self, environment: &Environment) -> WriteKinds {
        let read_only = environment
            .get("POSTULO_MCP_READ_ONLY")
            .unwrap_or_default()
            .to_lowercase();
        match &self.write {
            Some(kinds) => kinds.clone(),
            None if matches!(read_only.as_str(), "0" | "false" | "no") => WriteKinds::all(),
            None => WriteKinds::default(),
        }
    }

    pub(crate) fn limits(&self) -> WriteLimits {
        WriteLimits::new(self.status_limit, self.create_limit)
    }

    /// The one person whose sources the environment names. Nothing is contacted.
    ///
    /// # Errors
    /// If the demo cannot listen on loopback.
    pub async fn person(&self, environment: &Environment) -> io::Result<Person> {
        let writes = self.writes(environment);
        let zone = environment.zone();
        let address = if self.demo {
            let zone = zone.clone().ok().flatten().unwrap_or_else(TimeZone::system);
            Ok(start_demo(&zone, environment.clock.clone()).await?)
        } else {
            environment
                .instance()
                .and_then(|instance| Ok((instance, environment.token()?)))
        };
        let account =
            address.map(|(instance, token)| Account::new(instance, token, &writes, self.limits()));
        Ok(Person {
            postulo: Some(account),
            writes,
            zone,
            clock: environment.clock.clone(),
            patience: environment.patience,
            extractor: Extractor::new(environment.program.clone()),
        })
    }
}
