//! A server process, spoken to in plain JSON-RPC lines so that no client library is timed.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::api::Api;

pub struct Session {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    last_id: u64,
    /// The names in its tool list.
    pub tools: Vec<String>,
    /// From spawning the process to the tool list's arrival.
    pub start_ms: f64,
}

pub struct Reply {
    pub text: String,
    pub ms: f64,
}

struct Exchange {
    result: Value,
    sent: Instant,
    arrived: Instant,
}

impl Session {
    pub fn start(binary: &Path, arguments: &[&str], api: &Api) -> Result<Self> {
        let mut command = Command::new(binary);
        command
            .args(arguments)
            // The person's own settings must not reach the server.
            .env_clear()
            .envs(std::env::var_os("SystemRoot").map(|folder| ("SystemRoot", folder)))
            .env("POSTULO_URL", &api.url)
            .env("POSTULO_TOKEN", postulo_demo::TOKEN)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let spawned = Instant::now();
        let mut process = command
            .spawn()
            .with_context(|| format!("starting {}", binary.display()))?;
        let mut session = Self {
            input: process.stdin.take().context("the server's input")?,
            output: BufReader::with_capacity(
                1 << 16,
                process.stdout.take().context("the server's output")?,
            ),
            process,
            last_id: 0,
            tools: Vec::new(),
            start_ms: 0.0,
        };
        let hello = json!({
            "protocolVersion": "2025-11-25",
            "capabilities": {},
            "clientInfo": {"name": "bench", "version": env!("CARGO_PKG_VERSION")},
        });
        session.request("initialize", hello)?;
        session.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
        let list = session.request("tools/list", json!({}))?;
        session.start_ms = milliseconds(spawned, list.arrived);
        let tools = list.result["tools"].as_array().context("no tool list")?;
        session.tools = tools
            .iter()
            .filter_map(|tool| Some(tool["name"].as_str()?.into()))
            .collect();
        Ok(session)
    }

    /// A failed call is an error, because its time would mean nothing.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Reply> {
        let Exchange {
            result,
            sent,
            arrived,
        } = self.request("tools/call", json!({"name": tool, "arguments": arguments}))?;
        let text = result["content"][0]["text"]
            .as_str()
            .with_context(|| format!("{tool} gave no text"))?;
        ensure!(result["isError"] != true, "{tool} failed: {text}");
        Ok(Reply {
            text: text.into(),
            ms: milliseconds(sent, arrived),
        })
    }

    /// The one call that both postulo-mcp and the bare relay answer.
    pub fn reference_call(&mut self) -> Result<Reply> {
        self.call("get_application", json!({"application_id": 1}))
    }

    pub fn resident_mib(&self) -> Result<f64> {
        let id = self.process.id().to_string();
        let kib = match fs::read_to_string(format!("/proc/{id}/status")) {
            Ok(status) => status
                .split_once("VmRSS:")
                .context("no VmRSS")?
                .1
                .to_owned(),
            Err(_) => {
                let ps = Command::new("ps").args(["-o", "rss=", "-p", &id]).output();
                String::from_utf8(ps.context("starting ps")?.stdout)?
            }
        };
        let kib: f64 = kib
            .split_whitespace()
            .next()
            .context("no resident size")?
            .parse()?;
        Ok(kib / 1024.0)
    }

    fn send(&mut self, message: Value) -> Result<Instant> {
        let line = format!("{message}\n");
        let sent = Instant::now();
        self.input.write_all(line.as_bytes())?;
        Ok(sent)
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Exchange> {
        self.last_id += 1;
        let id = self.last_id;
        let sent =
            self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))?;
        let mut line = String::new();
        self.output.read_line(&mut line)?;
        let arrived = Instant::now();
        ensure!(!line.is_empty(), "the server ended during {method}");
        let mut message: Value = serde_json::from_str(&line)?;
        ensure!(
            message["id"] == id && message["result"].is_object(),
            "{method} was answered with {line}"
        );
        Ok(Exchange {
            result: message["result"].take(),
            sent,
            arrived,
        })
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn milliseconds(from: Instant, to: Instant) -> f64 {
    (to - from).as_secs_f64() * 1000.0
}
