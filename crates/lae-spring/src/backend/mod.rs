//! Vectors of 16-byte lanes. Every operation but [`Vector::swap_lanes`] keeps within a lane, so each lane can carry
//! an evaluation of its own.

#![allow(unsafe_code)]

/// Methods that are one instruction on two vectors.
#[allow(unused_macros, reason = "some targets have only the portable back end")]
macro_rules! binary {
    ($($method:ident = $intrinsic:ident),+) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            // SAFETY: `self` proves the features.
            Self(unsafe { $intrinsic(self.0, other.0) })
        }
    )+};
}

#[cfg(arm_vectors)]
mod neon;
mod portable;
#[cfg(x86_vectors)]
mod x86;

use core::ops::{BitAnd, BitXor};
use cpu::{Backend, Token};

/// The lanes in the widest vector. Tables are laid out for it, and narrower back ends take them in parts.
pub const WIDEST: usize = 4;

/// Sixteen bytes, eight little-endian words or one little-endian integer.
pub type Lane = [u8; 16];

/// One line of a table: a lane for each place in the widest vector.
///
/// It is not aligned to a cache line, since a key must work in memory from `malloc`.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct TableLine(pub [Lane; WIDEST]);

impl TableLine {
    pub const ZERO: Self = Self([[0; 16]; WIDEST]);
}

pub fn best() -> Backend {
    cpu::best!([Avx512Clmul, Avx2], [NeonClmul])
}

/// Evaluates `body` in a kernel, with `simd` bound to a back end's token.
macro_rules! with_simd {
    ($backend:expr, |$simd:ident| $body:expr) => {
        cpu::dispatch!($backend, [Avx512Clmul, Avx2], [NeonClmul], |$simd| {
            cpu::align_frame();
            $body
        })
    };
}

/// A value exists only if the CPU can work on it. Words are signed, 16 bits wide, and wrap.
pub trait Vector: Copy + BitXor<Output = Self> + BitAnd<Output = Self> {
    const LANES: usize;
    type Choice: Choice<Self>;

    fn add_bytes(self, other: Self) -> Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul_low(self, other: Self) -> Self;
    fn mul_high(self, other: Self) -> Self;
    /// Chooses each lane that has its bit. Each operand repeats one byte throughout a lane, and `bit`'s has one bit set.
    fn has_bit(self, bit: Self) -> Self::Choice;
    /// Shifts each word up, or for a negative count down with its sign.
    fn shift_words(self, bits: i32) -> Self;
    /// Shifts each 64-bit half up, or for a negative count down with zeros.
    fn shift_halves(self, bits: i32) -> Self;
    /// The bytes of `self` at `indices`, which are under 16 and may be secret.
    fn look_up(self, indices: Self) -> Self;
    /// Interleaves the words: those of the lower halves, and those of the upper.
    fn zip(self, other: Self) -> [Self; 2];
    /// The product in GF(2)\[X\]/(X^128 + 1).
    fn cyclic_product(self, other: Self) -> Self;
    /// Exchanges the lanes that are `distance` apart, a power of two under [`LANES`](Self::LANES).
    fn swap_lanes(self, distance: usize) -> Self;
    /// The lanes, in the line's first places.
    fn to_line(self) -> TableLine;
}

/// A secret choice among a vector's lanes.
pub trait Choice<V>: Copy {
    /// `chosen`'s lanes where they are chosen, and `otherwise`'s elsewhere.
    fn select(self, otherwise: V, chosen: V) -> V;
    /// Adds the bytes of `term`'s chosen lanes to `sum`.
    fn add_bytes_to(self, sum: V, term: V) -> V;
}

/// All ones in each chosen lane.
impl<V: Vector> Choice<V> for V {
    #[inline(always)]
    fn select(self, otherwise: V, chosen: V) -> V {
        otherwise ^ (self & (otherwise ^ chosen))
    }

    #[inline(always)]
    fn add_bytes_to(self, sum: V, term: V) -> V {
        sum.add_bytes(term & self)
    }
}

/// A back end.
pub trait Simd: Token {
    type Vector: Vector;
    /// The back end for work that fills only one lane. Many cores take longer over wider vectors.
    type Narrow: Simd + From<Self>;

    /// `lane` in every place.
    fn splat(self, lane: &Lane) -> Self::Vector;
    /// A vector of `lanes`, from number `first` on.
    fn load(self, lanes: &[Lane], first: usize) -> Self::Vector;
    /// `word` in every place.
    fn words(self, word: i16) -> Self::Vector;
}
