//! The blocks that hold the key, made in rows.

use super::{permuter::Permuter, rows::Rows};
use crate::{
    backend::Lanes,
    blake2b::FORWARD,
    key::{Key, NONCE_LEN},
    plain::mrs::Phase,
};
use arrayvec::ArrayVec;
use cpu::bytes::{array_at, load_word};
use mode::Job;

/// N ‖ zeros ‖ Π ‖ K, whose permutation is L.
#[inline(always)]
fn mask_seed<L: Lanes<N>, const N: usize>(lanes: L, key: &Key, nonce: &[u8]) -> Rows<L::Row> {
    let [rounds, tag_bits] = key.parameter_words();
    Rows([
        nonce_row(lanes, nonce),
        lanes.row([0; 4]),
        lanes.row([0, 0, rounds, tag_bits]),
        lanes.load(&key.bytes),
    ])
}

/// L = δ(0, 0, 0).
#[inline(always)]
pub fn first_mask<L: Permuter<N>, const N: usize>(lanes: L, key: &Key, nonce: &[u8]) -> Rows<L::Row> {
    lanes.permute(key.p, mask_seed(lanes, key, nonce))
}

/// The same for each of up to `MOST` jobs.
#[inline(always)]
pub fn first_masks<L: Permuter<N>, const N: usize, const MOST: usize>(
    lanes: L,
    key: &Key,
    jobs: &[Job<'_>],
    masks: &mut ArrayVec<Rows<L::Row>, MOST>,
) {
    for job in jobs {
        masks.push(mask_seed(lanes, key, job.nonce));
    }
    lanes.permute_all::<FORWARD>(key.p, masks);
}

/// init(V, d), for a V that is filled to a row.
#[inline(always)]
pub fn sponge_seed<L: Lanes<N>, const N: usize>(
    lanes: L,
    key: &Key,
    iv: L::Row,
    phase: Phase,
) -> Rows<L::Row> {
    let [rounds, tag_bits] = key.parameter_words();
    Rows([iv, lanes.row([0; 4]), lanes.row([0, rounds, tag_bits, phase as u64]), lanes.load(&key.bytes)])
}

/// A nonce, filled with zeros. It is read a word at a time: [`load_word`] says why.
#[inline(always)]
pub fn nonce_row<L: Lanes<N>, const N: usize>(lanes: L, nonce: &[u8]) -> L::Row {
    #[inline(always)]
    fn long_word(nonce: &[u8; NONCE_LEN], offset: usize) -> u64 {
        u64::from(load_word(array_at(nonce, offset)))
            | u64::from(load_word(array_at(nonce, offset + 4))) << 32
    }

    let nonce = array_at(nonce, 0);
    lanes.row([long_word(nonce, 0), long_word(nonce, 8), 0, 0])
}
