//! Cycles per byte, against the message's length.

use crate::Chosen;
use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use masked_aead_bench::{
    subjects::Operation,
    table::{Table, figure, size},
    timing::{Job, cycles, gigahertz, race_for, tenth_percentile, time},
};
use std::time::Duration;

const SIZES: [usize; 8] = [16, 64, 256, 1024, 1500, 4096, 16384, 1 << 20];

/// Runs one of criterion's benchmarks, and returns the nanoseconds of its samples' 10th percentile.
fn sample(criterion: &mut Criterion, group: &str, len: usize, mut job: Job) -> f64 {
    let once = Duration::from_nanos(time(&mut job, 2) as u64);
    let count = if once > Duration::from_micros(500) { 10 } else { 100 };
    let (mut group, mut samples) = (criterion.benchmark_group(group), Vec::new());
    group
        .throughput(Throughput::Bytes(len as u64))
        .sampling_mode(SamplingMode::Flat)
        .sample_size(count as usize);
    group.measurement_time(Duration::from_millis(150).max(2 * count * once));
    group.bench_function(BenchmarkId::from_parameter(len), |bencher| {
        bencher.iter_custom(|iterations| {
            let each = time(&mut job, iterations);
            samples.push(each);
            Duration::from_nanos((each * iterations as f64) as u64)
        });
    });
    // The calls before these were the warm-up.
    tenth_percentile(samples.split_off(samples.len() - count as usize))
}

pub fn by_size(chosen: &Chosen) -> Vec<Table> {
    let mut criterion =
        Criterion::default().warm_up_time(Duration::from_millis(10)).nresamples(1001).without_plots();
    let operations = [("Sealing in place", "seal", Operation::Seal(0)), ("Opening", "open", Operation::Open)];
    let table = |(title, verb, operation)| {
        let columns = ["back end".to_owned()].into_iter().chain(SIZES.map(size));
        let mut table = Table::new(&format!("{title}, in cycles per byte"), "scheme", columns);
        for (subject, tier) in &chosen.0 {
            let Some(jobs) = tier.limit(|| subject.jobs(operation, &SIZES)) else { continue };
            let backend = tier.limit(subject.backend);
            let (group, clock) = (format!("{} {verb} {backend}", subject.name), gigahertz());
            let cell = |(job, len)| figure(sample(&mut criterion, &group, len, job) * clock / len as f64);
            table.text_row(
                subject.name,
                [backend.to_owned()].into_iter().chain(jobs.into_iter().zip(SIZES).map(cell)),
            );
        }
        table
    };
    operations.map(table).into()
}

fn per_byte(costs: Vec<f64>, lengths: &[usize]) -> impl Iterator<Item = f64> {
    costs.into_iter().zip(lengths).map(|(cost, &len)| cost / len as f64)
}

/// The GOCB paper's tables III and IV.
pub fn papers_measures(chosen: &Chosen) -> Vec<Table> {
    const LENGTHS: [usize; 5] = [44, 552, 576, 1500, 4096];
    const INTERNET_WEIGHTS: [f64; 4] = [0.05, 0.15, 0.2, 0.6];
    let columns = ["mean over 1 to 1024 B", "4 KiB", "Internet Performance Index"];
    let mut table = Table::new("The papers' measures of sealing, in cycles per byte", "scheme", columns);
    let every_length: Vec<usize> = (1..=1024).collect();
    for (subject, tier) in &chosen.0 {
        let jobs = |lengths| tier.limit(|| subject.jobs(Operation::Seal(0), lengths)).expect("all can seal");
        let mean = per_byte(race_for(&mut jobs(&every_length), 20, 2e4), &every_length).sum::<f64>() / 1024.0;
        let costs: Vec<f64> = per_byte(cycles(jobs(&LENGTHS)), &LENGTHS).collect();
        let index = costs.iter().zip(INTERNET_WEIGHTS).map(|(cost, weight)| cost * weight).sum();
        table.row(subject.name, [mean * gigahertz(), costs[4], index]);
    }
    vec![table]
}

/// The LAE paper's table 1.
pub fn lae_sizes(chosen: &Chosen) -> Vec<Table> {
    const LENGTHS: [usize; 14] = [10, 16, 32, 40, 64, 100, 128, 256, 512, 576, 1000, 1024, 1300, 1500];
    let mut table = Table::new("LAE sealing at its paper's lengths, in cycles per byte", "scheme", LENGTHS);
    for (subject, tier) in chosen.0.iter().filter(|(subject, _)| subject.family == "lae-spring") {
        let jobs = tier.limit(|| subject.jobs(Operation::Seal(0), &LENGTHS)).expect("all can seal");
        table.row(subject.name, per_byte(cycles(jobs), &LENGTHS));
    }
    vec![table]
}
