//! Sixteen blocks at a time, in all 32 registers. One set of eight leaves only four chains of additions in flight, which
//! keeps half of a recent core idle.

use super::{
    Lanes, Output, ROW_LEN,
    avx2::{SWAP_HALVES, Ymm},
};
use crate::blake2b::{BLOCK_LEN, MixWord, Several};
use core::{arch::x86_64::*, mem::transmute, ops::BitXor};
use cpu::{
    Avx512, Buf, Token,
    bytes::{array_at, array_at_mut},
    unroll,
};

/// The bytes in a register: half a block.
const HALF_LEN: usize = BLOCK_LEN / 2;

/// Made only from a proof of AVX-512.
#[derive(Clone, Copy)]
pub struct Zmm(__m512i);

impl BitXor for Zmm {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_xor_si512(self.0, other.0) })
    }
}

impl MixWord for Zmm {
    const IN_STEP: bool = true;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_add_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_sub_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn rotr(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe {
            // A shuffle takes some load off the ports that rotate.
            match bits {
                32 => _mm512_shuffle_epi32::<SWAP_HALVES>(self.0),
                _ => _mm512_rorv_epi64(self.0, _mm512_set1_epi64(bits.into())),
            }
        })
    }
}

/// Transposes the 4×4 words in each 256-bit half.
#[inline(always)]
fn transpose([a, b, c, d]: [Zmm; 4]) -> [Zmm; 4] {
    // SAFETY: the arguments prove AVX-512.
    unsafe {
        let even_ab = _mm512_unpacklo_epi64(a.0, b.0);
        let odd_ab = _mm512_unpackhi_epi64(a.0, b.0);
        let even_cd = _mm512_unpacklo_epi64(c.0, d.0);
        let odd_cd = _mm512_unpackhi_epi64(c.0, d.0);
        let low = _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13);
        let high = _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15);
        [
            Zmm(_mm512_permutex2var_epi64(even_ab, low, even_cd)),
            Zmm(_mm512_permutex2var_epi64(odd_ab, low, odd_cd)),
            Zmm(_mm512_permutex2var_epi64(even_ab, high, even_cd)),
            Zmm(_mm512_permutex2var_epi64(odd_ab, high, odd_cd)),
        ]
    }
}

/// Transposes 8×8 words.
#[inline(always)]
fn transpose_eight([a, b, c, d, e, f, g, h]: [Zmm; 8]) -> [Zmm; 8] {
    const BOTH_LOWER: i32 = 0b01_00_01_00;
    const BOTH_UPPER: i32 = 0b11_10_11_10;
    let first = transpose([a, b, c, d]);
    let second = transpose([e, f, g, h]);
    let mut columns = cpu::repeat::<_, 8>(a);
    unroll!(4, |index| {
        // SAFETY: the arguments prove AVX-512.
        unsafe {
            columns[index] = Zmm(_mm512_shuffle_i64x2::<BOTH_LOWER>(first[index].0, second[index].0));
            columns[index + 4] = Zmm(_mm512_shuffle_i64x2::<BOTH_UPPER>(first[index].0, second[index].0));
        }
    });
    columns
}

#[inline(always)]
fn load_half(_: Avx512, bytes: &[u8], offset: usize) -> Zmm {
    // A stride is read in one burst and out of order, which the CPU's own prefetcher does not follow.
    const AHEAD: usize = 4096;
    let half: &[u8; HALF_LEN] = array_at(bytes, offset);
    // SAFETY: both types are 64 bytes of plain data, and a prefetch may have any address.
    Zmm(unsafe {
        _mm_prefetch::<_MM_HINT_T1>(half.as_ptr().wrapping_add(AHEAD).cast());
        transmute::<[u8; HALF_LEN], __m512i>(*half)
    })
}

#[inline(always)]
fn join(low: Ymm<true>, high: Ymm<true>) -> Zmm {
    // SAFETY: the arguments prove AVX-512.
    Zmm(unsafe { _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low.0), high.0) })
}

#[inline(always)]
fn half<const WHICH: i32>(both: Zmm) -> Ymm<true> {
    // SAFETY: the argument proves AVX-512.
    Ymm(unsafe { _mm512_extracti64x4_epi64::<WHICH>(both.0) })
}

/// Two sets of eight.
type Pair = Several<Zmm, 2>;

impl Lanes<16> for Avx512 {
    type Slice = Pair;
    type Row = Ymm<true>;

    #[inline(always)]
    fn row(self, words: [u64; 4]) -> Self::Row {
        EightLanes(self).row(words)
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; 32]) -> Self::Row {
        EightLanes(self).load(bytes)
    }

    #[inline(always)]
    fn slice(self, words: [u64; 16]) -> Pair {
        Several([EightLanes(self).slice(*array_at(&words, 0)), EightLanes(self).slice(*array_at(&words, 8))])
    }

    #[inline(always)]
    fn rows_to_slices(self, rows: [Self::Row; 16]) -> [Pair; 4] {
        let [a, b, c, d] = EightLanes(self).rows_to_slices(*array_at(&rows, 0));
        let [e, f, g, h] = EightLanes(self).rows_to_slices(*array_at(&rows, 8));
        [Several([a, e]), Several([b, f]), Several([c, g]), Several([d, h])]
    }

    #[inline(always)]
    fn slices_to_rows(self, [a, b, c, d]: [Pair; 4]) -> [Self::Row; 16] {
        let mut rows = [self.row([0; 4]); 16];
        unroll!(2, |set| {
            *array_at_mut(&mut rows, 8 * set) =
                EightLanes(self).slices_to_rows([a.0[set], b.0[set], c.0[set], d.0[set]]);
        });
        rows
    }

    /// Both sets go into the first, since the sums live in memory and one instruction XORs three vectors. The
    /// second set stays as it was, and still counts in the end.
    #[inline(always)]
    fn accumulate(self, Several([sum, kept]): Pair, Several([first, second]): Pair) -> Pair {
        Several([sum ^ first ^ second, kept])
    }

    #[inline(always)]
    fn read_half(self, bytes: &[u8], half: usize) -> [Pair; 8] {
        let mut slices = [self.slice([0; 16]); 8];
        unroll!(2, |set| {
            let mut halves = cpu::repeat::<_, 8>(slices[0].0[0]);
            unroll!(8, |block| {
                halves[block] = load_half(self, bytes, (8 * set + block) * BLOCK_LEN + half * HALF_LEN);
            });
            let words = transpose_eight(halves);
            unroll!(8, |word| {
                slices[word].0[set] = words[word];
            });
        });
        slices
    }

    #[inline(always)]
    fn write_half(self, slices: [Pair; 8], output: Output<'_>, buffer: &mut Buf<'_, '_>, half: usize) {
        unroll!(2, |set| {
            let mut words = cpu::repeat::<_, 8>(slices[0].0[0]);
            unroll!(8, |word| {
                words[word] = slices[word].0[set];
            });
            let mut halves = transpose_eight(words);
            unroll!(8, |block| {
                let offset = (8 * set + block) * BLOCK_LEN + half * HALF_LEN;
                if let Output::Stream(mask) = output {
                    let mask = EightLanes(self).slice(*array_at(&mask.0, 8 * half));
                    halves[block] = halves[block] ^ mask ^ load_half(self, buffer.get_in(), offset);
                }
                // SAFETY: both types are 64 bytes of plain data.
                let bytes = unsafe { transmute::<__m512i, [u8; HALF_LEN]>(halves[block].0) };
                *array_at_mut(buffer.get_out(), offset) = bytes;
            });
        });
    }

    #[inline(always)]
    fn load_part(self, bytes: &[u8], marker: u8) -> Self::Row {
        let end = 1 << (bytes.len() % ROW_LEN);
        // SAFETY: `self` proves AVX-512, and the mask selects no byte beyond `bytes`.
        Ymm(unsafe {
            _mm256_mask_loadu_epi8(_mm256_maskz_set1_epi8(end, marker as i8), end - 1, bytes.as_ptr().cast())
        })
    }

    #[inline(always)]
    fn store_part(self, row: Self::Row, bytes: &mut [u8]) {
        // SAFETY: `self` proves AVX-512, and the mask selects no byte beyond `bytes`.
        unsafe {
            _mm256_mask_storeu_epi8(bytes.as_mut_ptr().cast(), (1 << (bytes.len() % ROW_LEN)) - 1, row.0)
        }
    }
}

/// One set, for leftover blocks.
#[derive(Clone, Copy)]
pub struct EightLanes(pub Avx512);

impl Token for EightLanes {
    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        self.0.enter(kernel)
    }
}

impl Lanes<8> for EightLanes {
    type Slice = Zmm;
    type Row = Ymm<true>;

    #[inline(always)]
    fn row(self, words: [u64; 4]) -> Self::Row {
        // SAFETY: both types are 32 bytes of plain data.
        Ymm(unsafe { transmute::<[u64; 4], __m256i>(words) })
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; 32]) -> Self::Row {
        // SAFETY: both types are 32 bytes of plain data.
        Ymm(unsafe { transmute::<[u8; 32], __m256i>(*bytes) })
    }

    #[inline(always)]
    fn slice(self, words: [u64; 8]) -> Zmm {
        // SAFETY: both types are 64 bytes of plain data.
        Zmm(unsafe { transmute::<[u64; 8], __m512i>(words) })
    }

    #[inline(always)]
    fn rows_to_slices(self, [a, b, c, d, e, f, g, h]: [Self::Row; 8]) -> [Zmm; 4] {
        transpose([join(a, e), join(b, f), join(c, g), join(d, h)])
    }

    #[inline(always)]
    fn slices_to_rows(self, slices: [Zmm; 4]) -> [Self::Row; 8] {
        let [a, b, c, d] = transpose(slices);
        [
            half::<0>(a),
            half::<0>(b),
            half::<0>(c),
            half::<0>(d),
            half::<1>(a),
            half::<1>(b),
            half::<1>(c),
            half::<1>(d),
        ]
    }
}
