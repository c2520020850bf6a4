//! The `postulo-mcp` program.

fn main() -> std::process::ExitCode {
    postulo_mcp::cli::main()
}
