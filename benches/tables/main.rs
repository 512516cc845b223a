//! `cargo bench`: cycles per byte, and the papers' other measures.

mod baselines;
mod families;
mod instances;
mod large;
mod lengths;
mod masks;
mod plan;
mod rings;
mod storage;

use clap::Parser;
use masked_aead_bench::table::Output;
use plan::{Chosen, Filters, Plan};
use std::{process::ExitCode, time::Duration};

/// Prints tables of core cycles. Filters ignore letter case.
#[derive(Parser)]
#[command(name = "cargo bench --", bin_name = "cargo bench --")]
struct Options {
    #[command(flatten)]
    filters: Filters,
    /// Only these tables. Without it, all but `scaling`, which takes 2 GiB of memory
    #[arg(long, value_delimiter = ',', value_parser = TABLES.map(|(name, _)| name))]
    table: Vec<String>,
    #[command(flatten)]
    output: Output,
    /// Cargo passes this when it benchmarks, and not when it tests
    #[arg(long, hide = true)]
    bench: bool,
}

/// The longest that the run takes, and then the run of each table that has one of its own.
const MAIN_RUN: Duration = Duration::from_secs(220);
const RUN_APART: Duration = Duration::from_secs(25);

/// These take so much time, memory or so many cores that they would disturb the rest.
const APART: [&str; 4] = ["search", "parts", "threads", "scaling"];

type Tables = fn(&Chosen, &mut Plan);

const TABLES: [(&str, Tables); 19] = [
    ("sizes", lengths::by_size),
    ("packets", lengths::packets),
    ("papers", lengths::papers_measures),
    ("lae", lengths::lae_sizes),
    ("keys", families::key_setup),
    ("reads", families::random_reads),
    ("ecb", families::against_ecb),
    ("headers", families::header_vectors),
    ("pomd", families::pomd_headers),
    ("instances", instances::against_bare),
    ("rings", rings::by_size),
    ("storage", storage::streams),
    ("search", storage::key_search),
    ("parts", rings::parts),
    ("masks", masks::generators),
    ("fields", masks::fields),
    ("pieces", large::pieces),
    ("threads", large::threads),
    ("scaling", large::scaling),
];

fn main() -> ExitCode {
    let options = Options::parse();
    if !options.bench {
        return ExitCode::SUCCESS;
    }
    let chosen = Chosen::new(&options.filters);
    if chosen.0.is_empty() {
        eprintln!("no scheme on this CPU passes the filters; see `cargo bench -- --help`");
        return ExitCode::FAILURE;
    }
    let is_wanted = |name: &str| {
        if options.table.is_empty() { name != "scaling" } else { options.table.iter().any(|it| it == name) }
    };
    let (apart, together): (Vec<_>, Vec<_>) =
        TABLES.into_iter().filter(|(name, _)| is_wanted(name)).partition(|(name, _)| APART.contains(name));
    let runs = [(&together[..], MAIN_RUN)].into_iter().chain(apart.chunks(1).map(|one| (one, RUN_APART)));

    let mut method = None;
    let mut tables = Vec::new();
    for (wanted, longest) in runs.filter(|(wanted, _)| !wanted.is_empty()) {
        let mut plan = Plan::default();
        for (_, add) in wanted {
            add(&chosen, &mut plan);
        }
        let results = plan.race.run(longest);
        plan.baselines.record(&results);
        tables.extend(plan.tables.into_iter().map(|table| table.resolve(&results)));
        method.get_or_insert_with(|| results.method());
    }
    options.output.publish(&method.unwrap_or_default(), tables)
}
