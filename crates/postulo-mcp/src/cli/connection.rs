//! A real MCP client, for the commands that use a server as an agent would.

use rmcp::{
    RoleClient, ServiceExt,
    model::{CallToolRequestParams, Tool},
    service::RunningService,
};

use super::Stop;
use crate::{Server, arguments::Object};

pub struct Connection(RunningService<RoleClient, ()>);

/// A tool's text, and whether it tells of a failure.
pub struct Answer {
    pub text: String,
    pub failed: bool,
}

impl Connection {
    /// Connects to our own server through a pipe in memory.
    pub async fn own(server: Server) -> Result<Self, Stop> {
        let (ours, theirs) = tokio::io::duplex(1 << 16);
        tokio::spawn(async move {
            if let Ok(running) = server.serve(theirs).await {
                let _ = running.waiting().await;
            }
        });
        ().serve(ours).await.map(Self).map_err(Stop::failed)
    }

    pub async fn tools(&self) -> Result<Vec<Tool>, Stop> {
        self.0.list_all_tools().await.map_err(Stop::failed)
    }

    pub async fn call(&self, tool: &str, arguments: Object) -> Result<Answer, Stop> {
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        let result = self.0.call_tool(request).await.map_err(Stop::failed)?;
        let text = result
            .content
            .iter()
            .filter_map(|block| block.as_text())
            .map(|block| block.text.as_str())
            .collect();
        Ok(Answer {
            text,
            failed: result.is_error.unwrap_or(false),
        })
    }
}
