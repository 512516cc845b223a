//! Timing on a noisy machine, in core cycles.

use std::{hint::black_box, time::Instant};

/// Does one operation the given number of times.
pub type Job = Box<dyn FnMut(u64)>;

/// The job that repeats `operation`.
pub fn job<R>(mut operation: impl FnMut() -> R + 'static) -> Job {
    Box::new(move |count| {
        for _ in 0..count {
            black_box(operation());
        }
    })
}

/// Nanoseconds for each of `count` operations.
pub fn time(job: &mut Job, count: u64) -> f64 {
    let start = Instant::now();
    job(count);
    start.elapsed().as_nanos() as f64 / count as f64
}

/// Noise only ever adds time, so a low percentile is the steady figure.
pub fn tenth_percentile(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 10]
}

/// Nanoseconds an operation for each job, from `rounds` interleaved samples of about `sample_ns` each.
pub fn race_for(jobs: &mut [Job], rounds: usize, sample_ns: f64) -> Vec<f64> {
    let count_for = |job: &mut Job| {
        // The first call pays for cold caches.
        job(1);
        let mut count = 1;
        loop {
            let each = time(job, count);
            if each * count as f64 >= sample_ns / 2.0 {
                break (sample_ns / each).ceil() as u64;
            }
            count *= 2;
        }
    };
    let counts: Vec<u64> = jobs.iter_mut().map(count_for).collect();
    let mut samples = vec![Vec::new(); jobs.len()];
    for _ in 0..rounds {
        for ((job, &count), samples) in jobs.iter_mut().zip(&counts).zip(&mut samples) {
            samples.push(time(job, count));
        }
    }
    samples.into_iter().map(tenth_percentile).collect()
}

/// [`race_for`] with 200 samples of 0.2 ms.
pub fn race(jobs: &mut [Job]) -> Vec<f64> {
    race_for(jobs, 200, 2e5)
}

/// The same for half a minute or so, which outlasts most of a neighbour's bursts on a shared core.
pub fn race_patiently(jobs: impl IntoIterator<Item = Job>) -> Vec<f64> {
    let mut jobs = Vec::from_iter(jobs);
    let rounds = (100_000 / jobs.len().max(1)).min(5000);
    race_for(&mut jobs, rounds, 2e5)
}

/// Core cycles an operation for each job, with the clock measured among them.
pub fn cycles(jobs: impl IntoIterator<Item = Job>) -> Vec<f64> {
    let mut jobs: Vec<Job> = jobs.into_iter().chain([additions()]).collect();
    let mut times = race(&mut jobs);
    let cycle = times.pop().expect("the clock is last") / CHAIN as f64;
    times.iter().map(|time| time / cycle).collect()
}

/// The core clock in GHz. The time-stamp counter runs at another rate, and virtual machines often hide the cycle
/// counters, so this times a chain of dependent additions, which take one cycle each.
pub fn gigahertz() -> f64 {
    CHAIN as f64 / race_for(&mut [additions()], 30, 1e5)[0]
}

const CHAIN: usize = 64;

#[allow(unsafe_code)]
fn additions() -> Job {
    Box::new(|count| {
        let (mut sum, step) = black_box((0usize, 3));
        for _ in 0..count {
            for _ in 0..CHAIN {
                sum = sum.wrapping_add(step);
                // SAFETY: the assembly is empty. It only keeps the compiler from merging the additions.
                unsafe {
                    std::arch::asm!("/* {0} */", inout(reg) sum, options(nomem, nostack, preserves_flags))
                };
            }
        }
    })
}
