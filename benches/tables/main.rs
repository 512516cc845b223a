//! `cargo bench`: cycles per byte, and the papers' other measures.

mod families;
mod large;
mod lengths;
mod masks;

use clap::Parser;
use lanes::cpu::Tier;
use masked_aead_bench::{
    subjects::{self, Subject},
    table::{Output, Table},
    timing::{Job, gigahertz},
};
use std::process::ExitCode;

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

type Tables = fn(&Chosen) -> Vec<Table>;

const TABLES: [(&str, Tables); 13] = [
    ("sizes", lengths::by_size),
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
    fn jobs(&self, scheme: &str, jobs: impl FnOnce() -> Vec<Job>) -> Option<Vec<Job>> {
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
    let mut tables = Vec::new();
    for (name, measure) in TABLES.into_iter().filter(|(name, _)| is_wanted(name)) {
        eprintln!("Measuring: {name}");
        tables.extend(measure(&chosen));
    }
    let method = format!(
        "Figures are 10th percentiles, in core cycles unless a title says otherwise. A cycle is the time of one\n\
         addition in a dependent chain, which gave {:.2} GHz.",
        gigahertz()
    );
    options.output.publish(&method, tables)
}
