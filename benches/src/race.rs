//! One run for many tables. Each first enters its jobs and says how its figures follow from them. Then all are timed
//! together, with the clock among them.

use crate::{
    clock::{ADDITIONS, additions},
    job::Job,
    timing::{Sample, sample_for, tenth_percentile},
};
use std::{
    ops::{Add, Div, Mul},
    rc::Rc,
    time::Duration,
};

/// The clock is timed once for this many other jobs, so that it follows any change of frequency.
const JOBS_A_CLOCK: usize = 64;

/// The jobs of a run that has not started.
#[derive(Default)]
pub struct Race {
    jobs: Vec<Job>,
    clocks: Vec<usize>,
}

impl Race {
    /// Adds a job.
    pub fn enter(&mut self, job: Job) -> Entrant {
        if self.jobs.len().is_multiple_of(JOBS_A_CLOCK) {
            self.clocks.push(self.jobs.len());
            self.jobs.push(additions());
        }
        self.jobs.push(job);
        Entrant(self.jobs.len() - 1)
    }

    /// Adds a job, and returns the cycles of one operation.
    pub fn cycles(&mut self, job: Job) -> Figure {
        self.enter(job).cycles()
    }

    /// Adds a job, and returns the nanoseconds of one operation.
    pub fn nanoseconds(&mut self, job: Job) -> Figure {
        let Entrant(index) = self.enter(job);
        Figure(Rc::new(move |timings| timings.nanoseconds[index]))
    }

    /// Times them all, for `longest` or, if they are few, long enough to outlast a neighbour's burst.
    pub fn run(mut self, longest: Duration) -> Results {
        let enough = Duration::from_secs(10) + Duration::from_millis(200) * self.jobs.len() as u32;
        let samples =
            if self.jobs.is_empty() { Vec::new() } else { sample_for(&mut self.jobs, enough.min(longest)) };
        let rounds = samples.first().map_or(0, Vec::len);
        let over = |rounds| Timings::new(&samples, &self.clocks, rounds);
        Results { whole: over(0..rounds), halves: [over(0..rounds / 2), over(rounds / 2..rounds)], samples }
    }
}

/// A job that has been entered.
#[derive(Clone, Copy)]
pub struct Entrant(usize);

impl Entrant {
    /// The core cycles of one operation.
    pub fn cycles(self) -> Figure {
        Figure(Rc::new(move |timings| timings.cycles[self.0]))
    }
}

/// Each job's steady cost, over some of the rounds.
struct Timings {
    nanoseconds: Vec<f64>,
    cycles: Vec<f64>,
    gigahertz: f64,
}

impl Timings {
    fn new(samples: &[Vec<Sample>], clocks: &[usize], rounds: std::ops::Range<usize>) -> Self {
        let samples = Vec::from_iter(samples.iter().map(|samples| &samples[rounds.clone()]));
        let steady = |samples: &&[Sample]| tenth_percentile(samples.iter().map(|sample| sample.nanoseconds));
        let nanoseconds = Vec::from_iter(samples.iter().map(steady));
        let gigahertz =
            (ADDITIONS * clocks.len()) as f64 / clocks.iter().map(|&job| nanoseconds[job]).sum::<f64>();
        let cycles = samples.iter().zip(&nanoseconds).map(|(samples, nanoseconds)| {
            let counted: Option<Vec<f64>> = samples.iter().map(|sample| sample.cycles).collect();
            counted.map_or(nanoseconds * gigahertz, tenth_percentile)
        });
        Self { cycles: cycles.collect(), nanoseconds, gigahertz }
    }
}

/// A run that has ended.
pub struct Results {
    whole: Timings,
    halves: [Timings; 2],
    samples: Vec<Vec<Sample>>,
}

impl Results {
    /// A figure's value.
    pub fn value(&self, figure: &Figure) -> f64 {
        figure.0(&self.whole)
    }

    /// Whether the two halves of the run give it within 10% of each other.
    pub fn is_steady(&self, figure: &Figure) -> bool {
        let [first, second] = self.halves.each_ref().map(|half| figure.0(half));
        first.max(second) <= 1.1 * first.min(second)
    }

    /// A job's samples, in the order of time.
    pub fn samples(&self, entrant: Entrant) -> &[Sample] {
        &self.samples[entrant.0]
    }

    /// How the figures were made.
    pub fn method(&self) -> String {
        let is_counted = self.samples.first().is_some_and(|samples| samples[0].cycles.is_some());
        let cycles =
            if is_counted { "come from the hardware's counter" } else { "are timed by a chain of additions" };
        if self.samples.is_empty() {
            return "Figures are 10th percentiles.".to_owned();
        }
        format!(
            "Figures are 10th percentiles of interleaved samples. A ? marks one on which the two halves of the run\n\
             differ by over 10%. Cycles {cycles}, and the core ran at {:.2} GHz.",
            self.whole.gigahertz
        )
    }
}

/// A number that will follow from the timings.
#[derive(Clone)]
pub struct Figure(Rc<dyn Fn(&Timings) -> f64>);

impl Figure {
    /// Applies a function to it.
    pub fn map(self, function: impl Fn(f64) -> f64 + 'static) -> Self {
        Self(Rc::new(move |timings| function(self.0(timings))))
    }

    /// Applies a function to it and another.
    pub fn with(self, other: Self, function: fn(f64, f64) -> f64) -> Self {
        Self(Rc::new(move |timings| function(self.0(timings), other.0(timings))))
    }

    /// Gigabytes a second, if it is the nanoseconds that `len` bytes take.
    pub fn speed(self, len: usize) -> Self {
        self.map(move |nanoseconds| len as f64 / nanoseconds)
    }

    /// The share of each of `count` bytes, packets or the like.
    pub fn per(self, count: usize) -> Self {
        self.map(move |total| total / count as f64)
    }
}

impl Add for Figure {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.with(other, f64::add)
    }
}

impl Div for Figure {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        self.with(other, f64::div)
    }
}

impl Mul<f64> for Figure {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        self.map(move |value| value * factor)
    }
}
