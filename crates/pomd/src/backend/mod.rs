//! F: SHA-2's compression function (FIPS 180-4, sections 6.2.2 and 6.4.2) on the block K ‖ X.
//!
//! One chain runs on the CPU's SHA instructions, on our own rounds, or on the `sha2` crate. Several chains run two at a time on those
//! instructions, or one in each lane of ordinary vectors.

#![allow(unsafe_code)]

#[cfg(arm_vectors)]
mod armv8;
mod constants;
#[cfg(x86_vectors)]
mod lanes;
#[cfg(x86_vectors)]
mod one_lane;
mod portable;
#[cfg(x86_vectors)]
mod sha_ni;
#[cfg(x86_vectors)]
mod x86_words;

use aead::{
    Key, KeyInit, KeySizeUser,
    consts::{U32, U64},
};
use cpu::{
    Backend,
    bytes::{array_at, array_at_mut},
    unroll,
};
use mode::{Chunk, GROUP};

/// The bytes that [`xor_limbs`] takes.
pub const LIMB_LEN: usize = 16;

/// XOR in a vector register, if every CPU of the target has them. The compiler finds that only at its highest level.
#[inline(always)]
#[allow(unreachable_code, reason = "the last line serves the other targets")]
pub fn xor_limbs(a: [u8; LIMB_LEN], b: [u8; LIMB_LEN]) -> [u8; LIMB_LEN] {
    #[cfg(x86_vectors)]
    return sha_ni::xor(a, b);
    #[cfg(arm_vectors)]
    return armv8::xor(a, b);
    (u128::from_ne_bytes(a) ^ u128::from_ne_bytes(b)).to_ne_bytes()
}

/// F on one back end and under one key, on blocks whose bytes are `S`.
pub trait Compress<S: Chunk>: Copy {
    /// A chaining value, laid out as the back end's instructions want it, so that it stays in registers between calls.
    type Chain: Copy;

    fn chain(self, bytes: S) -> Self::Chain;
    fn bytes(self, chain: Self::Chain) -> S;

    /// F(`chain` ^ `tweak`, `input`).
    fn compress(self, chain: Self::Chain, tweak: S, input: S) -> Self::Chain;

    /// F on two chains. An instruction for SHA's rounds takes longer than it occupies its unit, so a back end may
    /// interleave them.
    #[inline(always)]
    fn compress_pair(self, [first, second]: [Self::Chain; 2], [x, y]: [S; 2]) -> [Self::Chain; 2] {
        [self.compress(first, S::ZERO, x), self.compress(second, S::ZERO, y)]
    }
}

/// A back end's token, and the key K.
#[derive(Clone, Copy)]
pub struct Keyed<'a, T, S>(pub T, pub &'a S);

pub fn best_sha256() -> Backend {
    cpu::best!([ShaNi, Avx2], [ArmSha2])
}

/// On x86 the rounds, not the schedule, bound one chain of SHA-512, and `sha2` already runs them as fast as we could.
pub fn best_sha512() -> Backend {
    cpu::best!([], [ArmSha512])
}

/// The back end that gives each chain of a batch a lane.
#[derive(Clone, Copy)]
struct Lanes {
    backend: Backend,
    /// The fewest chains for which a pass over all the lanes beats taking them in pairs.
    #[cfg(x86_vectors)]
    fewest: u8,
}

impl Lanes {
    /// The whole rule, given the back end of one chain. NEON's lanes are too few to beat its SHA instructions.
    #[cfg_attr(not(x86_vectors), allow(unused_variables))]
    fn beside(one_chain: Backend) -> Self {
        let widest = cpu::best!([Avx512, Avx2], []);
        #[cfg(x86_vectors)]
        let (backend, fewest) = match (one_chain, widest) {
            (Backend::ShaNi(_), Backend::Avx512(_)) => (widest, 12),
            (Backend::ShaNi(_), _) => (Backend::Portable, 0),
            (Backend::Avx2(_), Backend::Avx2(_)) => (widest, 3),
            _ => (widest, 2),
        };
        #[cfg(x86_vectors)]
        return Self { backend, fewest };
        #[cfg(not(x86_vectors))]
        Self { backend: widest }
    }
}

/// Evaluates `body` in a kernel, with `f` bound to a [`Sha256Key`]'s [`Compress`].
macro_rules! with_sha256 {
    ($key:expr, |$f:ident| $body:expr) => {
        cpu::dispatch!($key.backend, [ShaNi, Avx2], [ArmSha2], |token| {
            let $f = $crate::backend::Keyed(token, &$key.bytes);
            $body
        })
    };
}

/// The same for a [`Sha512Key`].
macro_rules! with_sha512 {
    ($key:expr, |$f:ident| $body:expr) => {
        cpu::dispatch!($key.backend, [], [ArmSha512], |token| {
            let $f = $crate::backend::Keyed(token, &$key.bytes);
            $body
        })
    };
}

/// K, and its back ends for one chain and for many.
#[derive(Clone)]
pub struct ShaKey<const LEN: usize> {
    pub(crate) bytes: [u8; LEN],
    pub(crate) backend: Backend,
    lanes: Lanes,
}

pub type Sha256Key = ShaKey<32>;
pub type Sha512Key = ShaKey<64>;

impl KeySizeUser for Sha256Key {
    type KeySize = U32;
}

impl KeySizeUser for Sha512Key {
    type KeySize = U64;
}

impl KeyInit for Sha256Key {
    fn new(key: &Key<Self>) -> Self {
        Self::on(best_sha256(), key.0)
    }
}

impl KeyInit for Sha512Key {
    fn new(key: &Key<Self>) -> Self {
        Self::on(best_sha512(), key.0)
    }
}

impl<const LEN: usize> ShaKey<LEN> {
    fn on(backend: Backend, bytes: [u8; LEN]) -> Self {
        Self { bytes, backend, lanes: Lanes::beside(backend) }
    }

    /// Whether several chains together are faster than one after another.
    #[inline]
    pub(crate) fn has_several_chains(&self) -> bool {
        !matches!((self.backend, self.lanes.backend), (Backend::Portable, Backend::Portable))
    }
}

impl Sha256Key {
    /// Replaces the first `count` chains H by F(H, X), with X from `inputs`. The later ones may change too.
    pub(crate) fn compress_all(
        &self,
        chains: &mut [[u8; 32]; GROUP],
        inputs: &[[u8; 32]; GROUP],
        count: usize,
    ) {
        let done = match self.lanes.backend {
            #[cfg(x86_vectors)]
            Backend::Avx512(token) => {
                lanes::compress_most::<x86_words::U32x16, 32>(token, self, chains, inputs, count)
            }
            #[cfg(x86_vectors)]
            Backend::Avx2(token) => {
                lanes::compress_most::<x86_words::U32x8, 32>(token, self, chains, inputs, count)
            }
            _ => 0,
        };
        with_sha256!(self, |f| compress_in_pairs(f, &mut chains[done..count], &inputs[done..count]));
    }
}

impl Sha512Key {
    /// Replaces the first `count` chains H by F(H, X), with X from `inputs`. The later ones may change too.
    pub(crate) fn compress_all(
        &self,
        chains: &mut [[u8; 64]; GROUP],
        inputs: &[[u8; 64]; GROUP],
        count: usize,
    ) {
        let done = match self.lanes.backend {
            #[cfg(x86_vectors)]
            Backend::Avx512(token) => {
                lanes::compress_most::<x86_words::U64x8, 64>(token, self, chains, inputs, count)
            }
            #[cfg(x86_vectors)]
            Backend::Avx2(token) => {
                lanes::compress_most::<x86_words::U64x4, 64>(token, self, chains, inputs, count)
            }
            _ => 0,
        };
        with_sha512!(self, |f| compress_in_pairs(f, &mut chains[done..count], &inputs[done..count]));
    }
}

#[inline(always)]
fn compress_in_pairs<const LEN: usize>(
    f: impl Compress<[u8; LEN]>,
    chains: &mut [[u8; LEN]],
    inputs: &[[u8; LEN]],
) {
    for pair in 0..chains.len() / 2 {
        let stored: &mut [_; 2] = array_at_mut(chains, 2 * pair);
        let outputs = f.compress_pair([f.chain(stored[0]), f.chain(stored[1])], *array_at(inputs, 2 * pair));
        unroll!(2, |index| {
            stored[index] = f.bytes(outputs[index]);
        });
    }
    if chains.len() % 2 == 1 {
        let last = chains.len() - 1;
        chains[last] = f.bytes(f.compress(f.chain(chains[last]), [0; LEN], inputs[last]));
    }
}
