//! The command line.

mod call;
mod connection;
mod doctor;

use std::{
    io::{self, IsTerminal, Write as _},
    process::ExitCode,
};

use clap::{Parser, Subcommand};

use crate::{Environment, Policy, Server, sources::PDF_WORKER, transport};

/// Lets an AI agent work on a job search: an MCP server for Postulo.
///
/// Set POSTULO_URL and POSTULO_TOKEN (or POSTULO_TOKEN_FILE), or try it with --demo.
/// Without a command, it serves MCP.
#[derive(Parser)]
#[command(
    name = "postulo-mcp",
    version,
    args_override_self = true,
    subcommand_precedence_over_arg = true
)]
pub struct Cli {
    /// What may be done.
    #[command(flatten)]
    pub policy: Policy,
    #[command(flatten)]
    listening: transport::Listening,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run one tool and print its reply.
    Call {
        /// The tool's name, as `tools` lists it.
        tool: String,
        /// Its arguments.
        #[arg(value_name = "NAME=VALUE", value_parser = call::argument)]
        arguments: Vec<(String, String)>,
    },
    /// List the tools that these settings turn on.
    Tools,
    /// Check the settings, the connection and the token, and say how to mend what fails.
    Doctor,
}

/// Why the program ends early.
#[derive(Debug)]
pub(crate) struct Stop {
    code: u8,
    message: String,
}

impl Stop {
    /// Something was asked for wrongly.
    pub fn usage(message: impl ToString) -> Self {
        Self {
            code: 2,
            message: message.to_string(),
        }
    }

    pub fn failed(message: impl ToString) -> Self {
        Self {
            code: 1,
            message: message.to_string(),
        }
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::failed(error)
    }
}

/// Runs the program.
pub fn main() -> ExitCode {
    if std::env::args_os()
        .nth(1)
        .is_some_and(|first| first == PDF_WORKER)
    {
        return postulo_match::run_pdf_worker();
    }
    let cli = Cli::parse();
    let finished = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(Stop::from)
        .and_then(|runtime| {
            let finished = runtime.block_on(run(cli, Environment::current()));
            // A blocked read of stdin would otherwise keep the process alive.
            runtime.shutdown_background();
            finished
        });
    finished.unwrap_or_else(|stop| {
        tell(&stop.message);
        ExitCode::from(stop.code)
    })
}

async fn run(cli: Cli, environment: Environment) -> Result<ExitCode, Stop> {
    let person = cli.policy.person(&environment).await?;
    if !matches!(cli.command, Some(Command::Doctor)) {
        person
            .warnings()
            .iter()
            .for_each(|warning| tell(&format!("warning: {warning}")));
    }
    match cli.command {
        Some(Command::Call { tool, arguments }) => {
            call::call(Server::new(person), tool, arguments).await
        }
        Some(Command::Tools) => call::list(Server::new(person)).await,
        Some(Command::Doctor) => doctor::examine(person).await,
        None => {
            match person.fault() {
                Some(fault) if io::stdin().is_terminal() => {
                    return Err(Stop::usage(format!("{fault}\n{HOW_TO_START}")));
                }
                Some(fault) => tell(fault.0),
                None => {}
            }
            transport::stdio::serve(Server::new(person)).await?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

const HOW_TO_START: &str = "An MCP client starts this program with POSTULO_URL and POSTULO_TOKEN set. \
    To try it without Postulo: postulo-mcp --demo call get_agenda";

/// Writes a line to stderr, which a client may have closed.
pub(crate) fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "postulo-mcp: {message}");
}

/// Writes a line to stdout. A reader that has left, such as `head`, is no error.
fn print(line: &str) -> io::Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
