//! A batch of packets, for any of the four schemes.

use super::{mro, opp, permuter::Permuter, sponge_batch};
use crate::{
    entries::Scheme,
    key::{Key, Tag},
};
use mode::{Direction, Job};

/// Seals or opens each of up to a group of jobs, `MOST` at a time where that fills the lanes, and writes its tag.
///
/// Each scheme has a kernel of its own, so that it pays only for its own frame.
#[inline(always)]
pub fn batch<L: Permuter<N>, const N: usize, const MOST: usize, const ROOM: usize>(
    lanes: L,
    key: &Key,
    scheme: Scheme,
    direction: Direction,
    jobs: &mut [Job<'_>],
    tags: &mut [Tag],
) {
    if let Scheme::Sponge(encryption) = scheme {
        return cpu::enter!(
            lanes,
            sponge_batch::each_job::<L, N, ROOM>(lanes, key, encryption, direction, jobs, tags)
        );
    }
    for (jobs, tags) in jobs.chunks_mut(MOST).zip(tags.chunks_mut(MOST)) {
        match scheme {
            Scheme::Opp => {
                cpu::enter!(lanes, opp::each_job::<L, N, MOST, ROOM>(lanes, key, direction, jobs, tags))
            }
            _ => cpu::enter!(lanes, mro::each_job::<L, N, MOST, ROOM>(lanes, key, direction, jobs, tags)),
        }
    }
}
