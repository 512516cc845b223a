//! One block, in a vector register where there are any.

use core::{
    mem::transmute,
    ops::{BitAnd, BitXor, BitXorAssign},
};
use cpu::{
    Buf,
    bytes::{array_at, array_at_mut, load_short, load_word, store_short},
};

/// The bytes in a block.
pub const BLOCK_LEN: usize = 16;

#[cfg(x86_vectors)]
mod register {
    pub use core::arch::x86_64::{__m128i as Register, _mm_and_si128 as and, _mm_xor_si128 as xor};
}

#[cfg(arm_vectors)]
mod register {
    pub use core::arch::aarch64::{uint8x16_t as Register, vandq_u8 as and, veorq_u8 as xor};
}

#[cfg(not(vectors))]
mod register {
    pub type Register = u128;

    #[inline(always)]
    pub fn xor(a: u128, b: u128) -> u128 {
        a ^ b
    }

    #[inline(always)]
    pub fn and(a: u128, b: u128) -> u128 {
        a & b
    }
}

/// The byte that starts the padding: a one bit, and seven zeros.
const PADDING: u8 = 0x80;

/// Sixteen bytes.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Block(pub(crate) register::Register);

impl Block {
    /// All zeros.
    pub const ZERO: Self = Self::new([0; BLOCK_LEN]);

    /// The block with these bytes.
    #[inline(always)]
    pub const fn new(bytes: [u8; BLOCK_LEN]) -> Self {
        // SAFETY: both types are 16 bytes of plain data.
        unsafe { transmute::<[u8; BLOCK_LEN], Self>(bytes) }
    }

    /// Its bytes.
    #[inline(always)]
    pub const fn bytes(self) -> [u8; BLOCK_LEN] {
        // SAFETY: both types are 16 bytes of plain data.
        unsafe { transmute::<Self, [u8; BLOCK_LEN]>(self) }
    }

    /// Blocks as their bytes.
    #[inline(always)]
    pub fn as_bytes_mut(blocks: &mut [Self]) -> &mut [[u8; BLOCK_LEN]] {
        // SAFETY: both types are 16 bytes of plain data, and bytes need no alignment.
        unsafe { &mut *(core::ptr::from_mut(blocks) as *mut [[u8; BLOCK_LEN]]) }
    }

    /// From a little-endian integer.
    #[inline(always)]
    pub const fn from_le(value: u128) -> Self {
        Self::new(value.to_le_bytes())
    }

    /// As a little-endian integer.
    #[inline(always)]
    pub const fn le(self) -> u128 {
        u128::from_le_bytes(self.bytes())
    }

    /// From a big-endian integer.
    #[inline(always)]
    pub const fn from_be(value: u128) -> Self {
        Self::new(value.to_be_bytes())
    }

    /// The 16 bytes from `offset` on.
    #[inline(always)]
    pub fn at(bytes: &[u8], offset: usize) -> Self {
        Self::new(*array_at(bytes, offset))
    }

    /// Up to 16 bytes, then zeros.
    #[cfg_attr(favours_speed, inline(always))]
    pub fn filled(bytes: &[u8]) -> Self {
        if bytes.len() >= BLOCK_LEN { Self::at(bytes, 0) } else { Self::from_le(load_short(bytes)) }
    }

    /// [`filled`](Self::filled), for a nonce. The usual sizes are read a word at a time: [`load_word`] says why.
    #[inline(always)]
    pub fn from_nonce(nonce: &[u8]) -> Self {
        if cfg!(small_device) || nonce.len() != 12 && nonce.len() != 16 {
            return Self::filled(nonce);
        }
        let mut words = [0; 4];
        cpu::unroll!(4, |index| {
            if 4 * index < nonce.len() {
                words[index] = load_word(array_at(nonce, 4 * index)).to_le();
            }
        });
        // SAFETY: both types are 16 bytes of plain data.
        unsafe { transmute::<[u32; 4], Self>(words) }
    }

    /// The padding that follows `len` bytes, at most 16, if there is room for any.
    #[inline(always)]
    pub fn padding(len: usize) -> Self {
        const TRACK: [u8; 2 * BLOCK_LEN] = {
            let mut track = [0; 2 * BLOCK_LEN];
            track[BLOCK_LEN] = PADDING;
            track
        };
        Self::at(&TRACK, BLOCK_LEN - len)
    }

    /// pad(`bytes`, 16), for up to 16 bytes.
    #[cfg_attr(favours_speed, inline(always))]
    pub fn padded(bytes: &[u8]) -> Self {
        Self::filled(bytes) ^ Self::padding(bytes.len())
    }

    /// Its first `len` bytes, at most 16, then zeros.
    #[inline(always)]
    pub fn truncated(self, len: usize) -> Self {
        const ONES_THEN_ZEROS: &[u8] = [[0xff; BLOCK_LEN], [0; BLOCK_LEN]].as_flattened();
        self & Self::at(ONES_THEN_ZEROS, BLOCK_LEN - len)
    }

    /// XORs this block of stream into a buffer of up to 16 bytes. Returns the input and the output, filled with zeros.
    #[cfg_attr(favours_speed, inline(always))]
    pub fn apply_to(self, mut buffer: Buf<'_, '_>) -> (Self, Self) {
        let len = buffer.len();
        let input = Self::filled(buffer.get_in());
        let output = input ^ self;
        if len >= BLOCK_LEN {
            *array_at_mut(buffer.get_out(), 0) = output.bytes();
        } else {
            store_short(output.le(), buffer.get_out());
        }
        (input, output.truncated(len))
    }
}

impl From<[u8; BLOCK_LEN]> for Block {
    #[inline(always)]
    fn from(bytes: [u8; BLOCK_LEN]) -> Self {
        Self::new(bytes)
    }
}

#[allow(unused_unsafe, reason = "the register is an integer on some targets")]
impl BitXor for Block {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        // SAFETY: the register's instructions are part of the target.
        Self(unsafe { register::xor(self.0, other.0) })
    }
}

#[allow(unused_unsafe, reason = "the register is an integer on some targets")]
impl BitAnd for Block {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        // SAFETY: the register's instructions are part of the target.
        Self(unsafe { register::and(self.0, other.0) })
    }
}

impl BitXorAssign for Block {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: Self) {
        *self = *self ^ other;
    }
}
