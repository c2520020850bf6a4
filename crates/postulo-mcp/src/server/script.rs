//! A prompt's text as it is gathered: tool calls whose replies are shown, within one ceiling.

use serde_json::Value;

use super::Exchange;
use crate::reply::CEILING;

/// A reply is not begun in less room than this.
const SMALLEST_REPLY: usize = 2_000;

pub struct Script {
    pub exchange: Exchange,
    pub text: String,
}

impl Script {
    /// Calls a tool and puts its reply in the prompt, leaving `spare` bytes for later ones.
    pub async fn show(&mut self, tool: &'static str, arguments: Value, spare: usize) -> Value {
        let heading = format!("\n\n{tool}:\n");
        let room = CEILING
            .saturating_sub(self.text.len() + heading.len() + spare)
            .max(SMALLEST_REPLY);
        let text = self.call(tool, arguments, room).await;
        self.text += &(heading + &text);
        serde_json::from_str(&text).unwrap_or_default()
    }

    /// Calls a tool only to learn what to ask next.
    pub async fn peek(&self, tool: &'static str, arguments: Value) -> Value {
        serde_json::from_str(&self.call(tool, arguments, CEILING).await).unwrap_or_default()
    }

    async fn call(&self, tool: &'static str, arguments: Value, room: usize) -> String {
        let arguments = arguments.as_object().cloned().unwrap_or_default();
        self.exchange.embedded(tool, arguments, room).await.text
    }
}
