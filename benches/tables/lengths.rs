//! Cycles per byte against the message's length, and nanoseconds a packet.

use crate::plan::{Chosen, Plan};
use masked_aead_bench::{
    race::Figure,
    subjects::{LONGEST_SHORT_MESSAGE, Operation},
    table::{Cell, Table, size},
    traffic::Traffic,
};

const SIZES: [usize; 8] = [16, 64, 256, 1024, 1500, 4096, 16384, 1 << 20];

pub fn by_size(chosen: &Chosen, plan: &mut Plan) {
    let seal: fn(usize) -> Operation = Operation::seal;
    for (title, verb, operation) in [("Sealing in place", "seal", seal), ("Opening", "open", Operation::Open)]
    {
        let columns = ["back end".to_owned()].into_iter().chain(SIZES.map(size));
        let mut table = Table::new(&format!("{title}, in cycles per byte"), "scheme", columns);
        for (subject, tier) in &chosen.0 {
            let Some(jobs) = tier.limit(|| subject.jobs(SIZES.map(operation))) else { continue };
            let backend = tier.limit(subject.backend);
            let mut cells = vec![Cell::from(backend)];
            for (job, len) in jobs.into_iter().zip(SIZES) {
                let entrant = plan.race.enter(job);
                plan.baselines.add(format!("{} {verb} {backend}", subject.name), len, entrant);
                cells.push(entrant.cycles().per(len).into());
            }
            table.row(subject.name, cells);
        }
        plan.tables.push(table);
    }
}

pub fn packets(chosen: &Chosen, plan: &mut Plan) {
    const TRAFFIC: [Traffic; 3] = [Traffic::of(64), Traffic::of(1400), Traffic::MIXED];
    let columns = TRAFFIC.map(|traffic| [traffic.label(), format!("{} in batches", traffic.label())]);
    let title = "Sealing packets with 16-byte headers, in nanoseconds each";
    let mut table = Table::new(title, "scheme", columns.as_flattened());
    let operations =
        TRAFFIC.map(|traffic| [Operation::Packets(traffic), Operation::Batches(traffic)]).concat();
    for (subject, tier) in chosen.0.iter().filter(|(subject, _)| !subject.is_variant()) {
        let Some(jobs) = tier.limit(|| subject.jobs(operations.iter().copied())) else { continue };
        let each = |(job, operation): (_, &Operation)| plan.race.nanoseconds(job).per(operation.messages());
        table.row(subject.name, jobs.into_iter().zip(&operations).map(each));
    }
    plan.tables.push(table);
}

/// The GOCB paper's tables III and IV.
pub fn papers_measures(chosen: &Chosen, plan: &mut Plan) {
    const INTERNET_WEIGHTS: [(usize, f64); 4] = [(44, 0.05), (552, 0.15), (576, 0.2), (1500, 0.6)];
    let columns = ["mean over 1 to 1024 B", "4 KiB", "Internet Performance Index"];
    let mut table = Table::new("The papers' measures of sealing, in cycles per byte", "scheme", columns);
    for (subject, tier) in &chosen.0 {
        let mut cycles = |operation| plan.race.cycles(tier.limit(|| subject.job(operation)));
        let mean = cycles(Operation::SealEveryShortLength).per(LONGEST_SHORT_MESSAGE * LONGEST_SHORT_MESSAGE);
        let page = cycles(Operation::seal(4096)).per(4096);
        let terms = INTERNET_WEIGHTS.map(|(len, weight)| cycles(Operation::seal(len)).per(len) * weight);
        let index: Figure = terms.into_iter().reduce(|sum, term| sum + term).expect("there are four");
        table.row(subject.name, [mean, page, index]);
    }
    plan.tables.push(table);
}

/// The LAE paper's table 1.
pub fn lae_sizes(chosen: &Chosen, plan: &mut Plan) {
    const LENGTHS: [usize; 14] = [10, 16, 32, 40, 64, 100, 128, 256, 512, 576, 1000, 1024, 1300, 1500];
    let mut table = Table::new("LAE sealing at its paper's lengths, in cycles per byte", "scheme", LENGTHS);
    for (subject, tier) in chosen.0.iter().filter(|(subject, _)| subject.family == "lae-spring") {
        let per_byte = |len| plan.race.cycles(tier.limit(|| subject.job(Operation::seal(len)))).per(len);
        table.row(subject.name, LENGTHS.map(per_byte));
    }
    plan.tables.push(table);
}
