//! Every tool's time, reply size and API requests, on a small and on a large job search.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tiktoken_rs::CoreBPE;

use super::{
    Bench,
    api::Api,
    cases::{self, CASES, Case},
    report::{median, table},
    session::{Reply, Session},
};

const SIZES: [usize; 2] = [60, 3000];
const WARM_CALLS: usize = 41;
const PAGE: usize = 50;
const EVERYTHING_ON: [&str; 3] = ["--write=all", "--status-limit=0", "--create-limit=0"];
const HEADER: [&str; 7] = [
    "Tool",
    "ms",
    "× bare",
    "Reply bytes",
    "Tokens",
    "Requests, first",
    "Requests, warm",
];

struct Sample {
    reply: Reply,
    requests: u64,
    bare_ms: f64,
}

pub fn run(bench: &Bench) -> Result<()> {
    let tokenizer = tiktoken_rs::o200k_base()?;
    println!(
        "\n## Every tool\n\nEach row is a new process: a first call, then the median of {WARM_CALLS} \
         warm ones. Times include the demo API's own work. \"× bare\" divides by the bare relay's \
         call for one application, made in turn with them. Sizes are those of the first reply's \
         text, and tokens are an estimate (o200k_base)."
    );
    for applications in SIZES {
        let api = Api::start(applications)?;
        let mut server = Session::start(&bench.server, &EVERYTHING_ON, &api)?;
        cases::ensure_covered(&server.tools)?;
        let page = page_size(&mut server, &api)?;
        let rows = CASES
            .iter()
            .map(|case| measure(bench, &api, case, &tokenizer).context(case.label))
            .collect::<Result<Vec<_>>>()?;
        println!("\n### {applications} applications");
        table(HEADER, rows);
        println!("\n{page}");
    }
    Ok(())
}

fn measure(bench: &Bench, api: &Api, case: &Case, tokenizer: &CoreBPE) -> Result<[String; 7]> {
    let mut server = Session::start(&bench.server, &EVERYTHING_ON, api)?;
    let mut relay = Session::start(&bench.relay, &[], api)?;
    let mut sample = |repetition| -> Result<Sample> {
        let arguments = (case.arguments)(&api.demo, repetition);
        let before = api.demo.request_count();
        let reply = server.call(case.tool(), arguments)?;
        let requests = api.demo.request_count() - before;
        if case.saves {
            let answer: Value = serde_json::from_str(&reply.text)?;
            ensure!(answer["result"] == "saved", "nothing was saved: {answer}");
        }
        Ok(Sample {
            reply,
            requests,
            bare_ms: relay.reference_call()?.ms,
        })
    };
    let first = sample(0)?;
    let warm = (1..=WARM_CALLS).map(sample).collect::<Result<Vec<_>>>()?;
    let ms = median(warm.iter().map(|sample| sample.reply.ms));
    let bare_ms = median(warm.iter().map(|sample| sample.bare_ms));
    Ok([
        case.label.into(),
        format!("{ms:.2}"),
        format!("{:.1}", ms / bare_ms),
        first.reply.text.len().to_string(),
        tokenizer
            .encode_ordinary(&first.reply.text)
            .len()
            .to_string(),
        first.requests.to_string(),
        median(warm.iter().map(|sample| sample.requests as f64)).to_string(),
    ])
}

fn page_size(server: &mut Session, api: &Api) -> Result<String> {
    let text = server
        .call("list_applications", json!({"limit": PAGE}))?
        .text;
    let page: Value = serde_json::from_str(&text)?;
    let rows = page["items"].as_array().map_or(0, Vec::len);
    ensure!(rows == PAGE, "a page of {PAGE} applications has {rows}");
    let (ours, theirs) = (
        text.len(),
        api.answer_bytes(&format!("/applications?limit={PAGE}")),
    );
    Ok(format!(
        "A page of {PAGE} applications is {ours} bytes, {:.0}% of the API's {theirs}.",
        100.0 * ours as f64 / theirs as f64
    ))
}
