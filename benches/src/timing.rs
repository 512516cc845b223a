//! Timing on a noisy machine.
//!
//! A neighbour's burst lasts seconds, and only ever adds time. So all the jobs of a run take turns, in short samples,
//! and each is judged by its 10th percentile.

use crate::{clock::CycleCounter, job::Job};
use indicatif::{ProgressBar, ProgressStyle};
use std::time::{Duration, Instant};

/// Nanoseconds for each of `count` operations.
fn time(job: &mut Job, count: u64) -> f64 {
    let start = Instant::now();
    job(count);
    start.elapsed().as_nanos() as f64 / count as f64
}

/// The steady figure among noisy samples.
pub fn tenth_percentile(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples = Vec::from_iter(samples);
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 10]
}

/// What one operation cost, in one sample.
#[derive(Clone, Copy)]
pub struct Sample {
    /// By the system's clock.
    pub nanoseconds: f64,
    /// By the hardware's counter, where there is one.
    pub cycles: Option<f64>,
}

/// How many operations take about `sample_ns`.
fn count_for(job: &mut Job, sample_ns: f64) -> u64 {
    // The first call pays for cold caches.
    job(1);
    let mut count = 1;
    loop {
        let each = time(job, count);
        if each * count as f64 >= sample_ns / 2.0 {
            return (sample_ns / each).ceil() as u64;
        }
        count *= 2;
    }
}

/// An operation that takes longer than this warms the caches itself.
const LONGEST_WARMED_NS: f64 = 2e6;

/// Each job's samples, in the order of time. It goes round all the jobs until `is_done` with the number of rounds.
fn interleave(jobs: &mut [Job], sample_ns: f64, mut is_done: impl FnMut(usize) -> bool) -> Vec<Vec<Sample>> {
    let mut counts = Vec::from_iter(jobs.iter_mut().map(|job| count_for(job, sample_ns)));
    let mut counter = CycleCounter::open();
    let mut samples = vec![Vec::<Sample>::new(); jobs.len()];
    let mut order = Vec::from_iter(0..jobs.len());
    let mut rounds = 0;
    while !is_done(rounds) {
        for &index in &order {
            let (job, count) = (&mut jobs[index], counts[index]);
            // The other jobs have had the caches and the branch predictors since its last turn.
            if samples[index].last().is_none_or(|last| last.nanoseconds < LONGEST_WARMED_NS) {
                job(count.div_ceil(8));
            }
            let before = counter.as_mut().map(CycleCounter::read);
            let nanoseconds = time(job, count);
            let after = counter.as_mut().map(CycleCounter::read);
            let cycles = before.zip(after).map(|(before, after)| (after - before) as f64 / count as f64);
            samples[index].push(Sample { nanoseconds, cycles });
            // The first count is too small if it was taken during a pause.
            counts[index] = count.max((sample_ns / nanoseconds.max(1.0)) as u64);
        }
        // A Xeon slows down for the first 512-bit job after a narrower one, so no job always follows the same other.
        order.reverse();
        rounds += 1;
    }
    samples
}

/// Nanoseconds an operation for each job, from `rounds` interleaved samples of about `sample_ns` each.
pub fn race_for(jobs: &mut [Job], rounds: usize, sample_ns: f64) -> Vec<f64> {
    let steady = |samples: Vec<Sample>| tenth_percentile(samples.iter().map(|sample| sample.nanoseconds));
    interleave(jobs, sample_ns, |done| done == rounds).into_iter().map(steady).collect()
}

/// The fewest samples from which each half of a run has a 10th percentile.
pub const FEWEST_ROUNDS: usize = 20;

/// Interleaved samples of 0.2 ms, for about `duration`. It shows its progress.
pub fn sample_for(jobs: &mut [Job], duration: Duration) -> Vec<Vec<Sample>> {
    eprintln!("Timing {} jobs in turn, for about {} s", jobs.len(), duration.as_secs());
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} s").expect("the template is valid");
    let progress = ProgressBar::new(duration.as_secs()).with_style(style);
    let start = Instant::now();
    let samples = interleave(jobs, 2e5, |rounds| {
        progress.set_position(start.elapsed().as_secs());
        rounds >= FEWEST_ROUNDS && start.elapsed() >= duration
    });
    progress.finish_and_clear();
    samples
}
