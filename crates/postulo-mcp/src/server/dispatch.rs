//! The path of every call, whether a tool, a resource or a prompt makes it.

use std::sync::Arc;

use rmcp::{RoleServer, service::RequestContext};

use crate::{
    Person,
    arguments::{Object, repair},
    object,
    person::Call,
    reply::{CEILING, Code, Context, Failure, Outcome, View, quoted, render},
    sentence,
    tools::{self, Tool},
};

/// The text for the model, and the code if it tells of a failure.
pub struct Reply {
    pub text: String,
    pub failure: Option<Code>,
}

impl Reply {
    pub fn new(call: &Call, outcome: Outcome, same_call: &View, ceiling: usize) -> Self {
        let failure = outcome.as_ref().err().map(|failure| failure.code);
        let view = outcome.unwrap_or_else(Failure::into_reply);
        match render(
            &view,
            &Context {
                zone: &|| call.zone(),
                call: same_call,
                ceiling,
            },
        ) {
            Ok(text) => Self { text, failure },
            Err(text) => Self {
                text: text.into(),
                failure: Some(Code::TooLarge),
            },
        }
    }
}

/// One request from a client.
pub struct Exchange {
    pub call: Call,
    context: RequestContext<RoleServer>,
}

impl Exchange {
    pub fn new(person: Arc<Person>, context: RequestContext<RoleServer>) -> Self {
        Self {
            call: Call::new(person),
            context,
        }
    }

    /// Answers `tools/call`.
    pub async fn tool(&self, name: &str, arguments: Object) -> Reply {
        let (outcome, same_call) = self.run(name, arguments).await;
        Reply::new(&self.call, outcome, &same_call, CEILING)
    }

    /// A tool's reply for a resource or a prompt, where `next` has to name the tool.
    pub async fn embedded(&self, name: &'static str, arguments: Object, ceiling: usize) -> Reply {
        let (outcome, same_call) = self.run(name, arguments).await;
        Reply::new(
            &self.call,
            outcome,
            &object! { "tool": name }.and(same_call),
            ceiling,
        )
    }

    /// A reply that no tool gives.
    pub fn other(&self, outcome: Outcome) -> Reply {
        Reply::new(&self.call, outcome, &View::default(), CEILING)
    }

    /// The outcome, and the arguments as a view.
    async fn run(&self, name: &str, mut arguments: Object) -> (Outcome, View) {
        let Some(tool) = tools::find(name) else {
            let offered = View::series(tools::offered(&self.call.person).map(|tool| tool.name));
            let message = sentence![
                "There is no tool ",
                quoted(name),
                ". The tools are: ",
                offered,
                "."
            ];
            return (
                Err(Failure::new(Code::UnknownTool, message)),
                View::default(),
            );
        };
        // A model may pass on a `next` whole, the tool's name included.
        arguments.retain(|key, value| key != "tool" || value != name);
        let (outcome, same_call) = match tool
            .permit(&self.call.person)
            .and_then(|()| repair(tool.schema(), arguments))
        {
            Ok((arguments, same_call)) => (self.execute(tool, arguments).await, same_call),
            Err(failure) => (Err(failure), View::default()),
        };
        let outcome = outcome.map_err(|failure| match failure.code {
            code if code == Code::OutcomeUnknown || !tool.is_write() => failure,
            _ => failure.with(object! { "result": "not_saved" }),
        });
        (outcome, same_call)
    }

    async fn execute(&self, tool: &'static Tool, arguments: Object) -> Outcome {
        self.call.person.zone.as_ref().map_err(|error| *error)?;
        let running = tool.run(self.call.clone(), arguments);
        // A write that has begun is finished, so that it is never left half done.
        if tool.is_write() {
            return running.await;
        }
        let finished = self.context.ct.run_until_cancelled(running).await;
        finished.unwrap_or_else(|| Err(Failure::new(Code::Cancelled, "The call was cancelled.")))
    }
}
