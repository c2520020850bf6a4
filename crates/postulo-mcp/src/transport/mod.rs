//! How messages reach the server.

pub mod stdio;

/// Completes when the process is asked to stop.
async fn stop_requested() {
    #[cfg(unix)]
    if let Ok(mut terminate) =
        tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())
    {
        tokio::select! {
            _ = terminate.recv() => return,
            _ = tokio::signal::ctrl_c() => return,
        }
    }
    let _ = tokio::signal::ctrl_c().await;
}

/// The flags that say where to serve.
#[derive(Debug, clap::Args)]
pub struct Listening {
    /// How clients connect.
    #[arg(long, value_enum, default_value_t = Transport::Stdio)]
    pub transport: Transport,
    /// The address to listen on, with an HTTP transport.
    #[arg(long, default_value = "127.0.0.1")]
    pub host: String,
    /// The port to listen on, with an HTTP transport.
    #[arg(long, default_value_t = 8000)]
    pub port: u16,
    /// A further name under which clients reach the port, with or without its port. Repeatable.
    #[arg(long, value_name = "NAME")]
    pub allowed_host: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Transport {
    Stdio,
}
