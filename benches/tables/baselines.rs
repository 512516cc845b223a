//! Hands the tables by size to criterion, which keeps a baseline and says what has changed since the last run.
//!
//! criterion would time one benchmark after another, and so credit a neighbour's burst to whichever it fell on. It gets
//! the interleaved samples instead.

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use masked_aead_bench::{
    race::{Entrant, Results},
    timing::tenth_percentile,
};
use std::time::Duration;

/// The samples that criterion gets, which is its minimum. Each is the steady figure of a tenth of the run.
const SAMPLES: usize = 10;

/// criterion warms up by the wall clock even when it is handed its times, so this is the least that it accepts.
const WARM_UP: Duration = Duration::from_nanos(1);

/// No time passes for this. It only sets the count of iterations that each sample is multiplied by.
const MEASUREMENT: Duration = Duration::from_millis(100);

/// Each benchmark's group, length and job.
#[derive(Default)]
pub struct Baselines(Vec<(String, usize, Entrant)>);

impl Baselines {
    pub fn add(&mut self, group: String, len: usize, entrant: Entrant) {
        self.0.push((group, len, entrant));
    }

    pub fn record(self, results: &Results) {
        let mut criterion = Criterion::default()
            .warm_up_time(WARM_UP)
            .measurement_time(MEASUREMENT)
            .nresamples(1001)
            .without_plots();
        for (group, len, entrant) in self.0 {
            let samples = results.samples(entrant);
            let tenths = samples.chunks_exact(samples.len() / SAMPLES).take(SAMPLES);
            let steady =
                Vec::from_iter(tenths.map(|tenth| tenth_percentile(tenth.iter().map(|it| it.nanoseconds))));
            let mut steady = steady.into_iter().cycle();

            let mut group = criterion.benchmark_group(group);
            group
                .throughput(Throughput::Bytes(len as u64))
                .sampling_mode(SamplingMode::Flat)
                .sample_size(SAMPLES);
            group.bench_function(BenchmarkId::from_parameter(len), |bencher| {
                bencher.iter_custom(|iterations| {
                    Duration::from_secs_f64(steady.next().expect("it cycles") * iterations as f64 / 1e9)
                });
            });
        }
    }
}
