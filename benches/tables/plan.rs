//! What a run is asked for, and what its tables add to.

use crate::baselines::Baselines;
use cpu::Tier;
use masked_aead_bench::{
    race::Race,
    subjects::{self, Subject},
    table::Table,
};

#[derive(clap::Args)]
pub struct Filters {
    /// Only the schemes whose name contains one of these, such as opp4 or ocb3
    schemes: Vec<String>,
    /// Only these families: opp-mro, gocb, pae, dae, pomd or lae-spring
    #[arg(long, value_delimiter = ',')]
    family: Vec<String>,
    /// This back end instead of the best, such as avx2, aesni or portable. Schemes without it are left out
    #[arg(long)]
    backend: Option<String>,
}

/// The tables of one run.
#[derive(Default)]
pub struct Plan {
    pub race: Race,
    pub tables: Vec<Table>,
    pub baselines: Baselines,
}

/// The schemes that pass the filters, each with the tier that gives its back end.
pub struct Chosen(pub Vec<(Subject, Tier)>);

impl Chosen {
    pub fn new(options: &Filters) -> Self {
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
    pub fn jobs<J>(&self, scheme: &str, jobs: impl FnOnce() -> J) -> Option<J> {
        self.0.iter().find(|(subject, _)| subject.name == scheme).map(|(_, tier)| tier.limit(jobs))
    }
}
