//! `cargo bench`: cycles per byte, and the papers' other measures.

mod baselines;
mod families;
mod large;
mod lengths;
mod masks;

use baselines::Baselines;
use clap::Parser;
use cpu::Tier;
use masked_aead_bench::{
    race::Race,
    subjects::{self, Subject},
    table::{Output, Table},
};
use std::{process::ExitCode, time::Duration};

/// Prints tables of core cycles. Filters ignore letter case.
#[derive(Parser)]
#[command(name = "cargo bench --", bin_name = "cargo bench --")]
struct Options {
    /// Only the schemes whose name contains one of these, such as opp4 or ocb3
    schemes: Vec<String>,
    /// Only these families: opp-mro, gocb, pae, dae, pomd or lae-spring
    #[arg(long, value_delimiter = ',')]
    family: Vec<String>,
    /// This back end instead of the best, such as avx2, aesni or portable. Schemes without it are left out
    #[arg(long)]
    backend: Option<String>,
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

/// These take so much memory, or so many cores, that they would disturb the rest.
const APART: [&str; 2] = ["threads", "scaling"];

/// The tables of one run.
#[derive(Default)]
pub struct Plan {
    race: Race,
    tables: Vec<Table>,
    baselines: Baselines,
}

type Tables = fn(&Chosen, &mut Plan);

const TABLES: [(&str, Tables); 14] = [
    ("sizes", lengths::by_size),
    ("packets", lengths::packets),
    ("papers", lengths::papers_measures),
    ("lae", lengths::lae_sizes),
    ("keys", families::key_setup),
    ("reads", families::random_reads),
    ("ecb", families::against_ecb),
    ("headers", families::header_vectors),
    ("pomd", families::pomd_headers),
    ("masks", masks::generators),
    ("fields", masks::fields),
    ("pieces", large::pieces),
    ("threads", large::threads),
    ("scaling", large::scaling),
];

/// The schemes that pass the filters, each with the tier that gives its back end.
pub struct Chosen(Vec<(Subject, Tier)>);

impl Chosen {
    fn new(options: &Options) -> Self {
        let passes = |filters: &[String], test: &dyn Fn(&str) -> bool| {
            filters.is_empty() || filters.iter().any(|filter| test(&filter.to_lowercase()))
        };
        let choose = |subject: Subject| {
            let wanted =
                |name: &str| options.backend.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(name));
            let (tier, _) = Tier::distinct(subject.backend).into_iter().find(|(_, name)| wanted(name))?;
            let is_chosen = passes(&options.family, &|family| subject.family == family)
                && passes(&options.schemes, &|part| subject.name.to_lowercase().contains(part));
            is_chosen.then_some((subject, tier))
        };
        Self(subjects::ours().into_iter().filter_map(choose).collect())
    }

    /// Sets up jobs on a scheme's back end, if the scheme is chosen.
    fn jobs<J>(&self, scheme: &str, jobs: impl FnOnce() -> J) -> Option<J> {
        self.0.iter().find(|(subject, _)| subject.name == scheme).map(|(_, tier)| tier.limit(jobs))
    }
}

fn main() -> ExitCode {
    let options = Options::parse();
    if !options.bench {
        return ExitCode::SUCCESS;
    }
    let chosen = Chosen::new(&options);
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
