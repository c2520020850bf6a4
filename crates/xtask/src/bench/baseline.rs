//! What the server costs beyond a bare rmcp relay.
//!
//! The two take turns at every step, so that other load on the machine falls on both alike.

use anyhow::Result;

use super::{
    Bench,
    api::Api,
    report::{median, table},
    session::Session,
};

const APPLICATIONS: usize = 60;
const STARTS: usize = 101;
const PROCESSES: usize = 7;
const CALLS: usize = 300;

#[derive(Default)]
struct Samples {
    start_ms: Vec<f64>,
    resident_mib: Vec<f64>,
    call_ms: Vec<f64>,
}

pub fn run(bench: &Bench) -> Result<()> {
    let api = Api::start(APPLICATIONS)?;
    let binaries = [&bench.server, &bench.relay];
    let mut samples = <[Samples; 2]>::default();
    for side in turns(STARTS) {
        samples[side]
            .start_ms
            .push(Session::start(binaries[side], &[], &api)?.start_ms);
    }
    for _ in 0..PROCESSES {
        let [ours, bare] = binaries.map(|binary| Session::start(binary, &[], &api));
        let mut sessions = [ours?, bare?];
        for side in turns(CALLS) {
            samples[side]
                .call_ms
                .push(sessions[side].reference_call()?.ms);
        }
        for (samples, session) in samples.iter_mut().zip(&sessions) {
            samples.resident_mib.push(session.resident_mib()?);
        }
    }

    println!(
        "\n## Beside a bare rmcp relay\n\nMedians of {STARTS} starts, and of {PROCESSES} processes \
         that each read a record of {} bytes {CALLS} times, over stdio.",
        api.answer_bytes("/applications/1")
    );
    let [ours, bare] = samples;
    table(
        ["", "postulo-mcp", "Bare relay", "Ratio"],
        [
            row("Start to tool list, ms", ours.start_ms, bare.start_ms),
            row(
                "Resident memory after the calls, MiB",
                ours.resident_mib,
                bare.resident_mib,
            ),
            row("One call, ms", ours.call_ms, bare.call_ms),
        ],
    );
    Ok(())
}

/// Sides 0 and 1 in strict alternation, so that neither ever runs with the caches it just warmed.
fn turns(rounds: usize) -> impl Iterator<Item = usize> {
    (0..rounds).flat_map(|_| [0, 1])
}

fn row(name: &str, ours: Vec<f64>, bare: Vec<f64>) -> [String; 4] {
    let (ours, bare) = (median(ours), median(bare));
    [
        name.into(),
        format!("{ours:.2}"),
        format!("{bare:.2}"),
        format!("{:.2}", ours / bare),
    ]
}
