//! NEON with PMULL: one lane.

use super::{Lane, Lanes, Row, Vector};
use core::{
    arch::aarch64::*,
    mem::transmute,
    ops::{BitAnd, BitXor},
};
use lanes::cpu::NeonClmul;

/// Made only from a proof of PMULL.
#[derive(Clone, Copy)]
pub struct Quad(int16x8_t);

/// Reads the registers as the type that each intrinsic takes, which costs nothing.
macro_rules! on {
    ($intrinsic:ident($($argument:expr),+)) => {{
        // SAFETY: a `Quad` proves NEON and PMULL, and every type here is 16 bytes of plain data.
        #[allow(clippy::missing_transmute_annotations, clippy::useless_transmute)]
        let result = unsafe { transmute::<_, Quad>($intrinsic($(transmute($argument)),+)) };
        result
    }};
}

macro_rules! binary {
    ($($method:ident = $intrinsic:ident),+) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            on!($intrinsic(self, other))
        }
    )+};
}

impl BitXor for Quad {
    type Output = Self;
    binary!(bitxor = veorq_s16);
}

impl BitAnd for Quad {
    type Output = Self;
    binary!(bitand = vandq_s16);
}

impl Vector for Quad {
    const LANES: usize = 1;
    type Choice = Self;

    binary!(add_bytes = vaddq_u8, add = vaddq_s16, sub = vsubq_s16, mul_low = vmulq_s16);
    binary!(has_bit = vtstq_s16, look_up = vqtbl1q_u8);

    #[inline(always)]
    fn mul_high(self, other: Self) -> Self {
        // The doubled product saturates only for -2^15 squared, and one factor is always small.
        on!(vqdmulhq_s16(self, other)).shift_words(-1)
    }

    #[inline(always)]
    fn shift_words(self, bits: i32) -> Self {
        on!(vshlq_s16(self, [bits as i16; 8]))
    }

    #[inline(always)]
    fn shift_halves(self, bits: i32) -> Self {
        on!(vshlq_u64(self, [i64::from(bits); 2]))
    }

    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        [on!(vzip1q_u16(self, other)), on!(vzip2q_u16(self, other))]
    }

    #[inline(always)]
    fn cyclic_product(self, other: Self) -> Self {
        let (turned, other_turned) = (self.turn(), other.turn());
        let outer = on!(vmull_high_p64(self, other)) ^ on!(vmull_high_p64(turned, other_turned));
        outer ^ (on!(vmull_high_p64(self, other_turned)) ^ on!(vmull_high_p64(turned, other))).turn()
    }

    #[inline(always)]
    fn swap_lanes(self, _: usize) -> Self {
        self
    }

    #[inline(always)]
    fn to_row(self) -> Row {
        // SAFETY: both types are 16 bytes of plain data.
        Row([unsafe { transmute::<Self, Lane>(self) }; _])
    }
}

impl Quad {
    /// Exchanges the halves.
    #[inline(always)]
    fn turn(self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vextq_s16::<4>(self.0, self.0) })
    }
}

impl Lanes for NeonClmul {
    type Vector = Quad;
    type Narrow = Self;

    #[inline(always)]
    fn splat(self, lane: &Lane) -> Quad {
        // SAFETY: both types are 16 bytes of plain data, and `self` is the proof.
        unsafe { transmute::<Lane, Quad>(*lane) }
    }

    #[inline(always)]
    fn load(self, lanes: &[Lane]) -> Quad {
        self.splat(&lanes[0])
    }

    #[inline(always)]
    fn words(self, word: i16) -> Quad {
        // SAFETY: the target has NEON.
        Quad(unsafe { vdupq_n_s16(word) })
    }
}
