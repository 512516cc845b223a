//! Sixteen blocks at a time, in all 32 registers. One set of eight leaves only four chains of additions in flight, which
//! keeps half of a recent core idle.

use super::{Lanes, Several, Words, avx2::Ymm};
use crate::{
    block::Block,
    permutation::{permute_batch, permute_rows},
};
use core::{arch::x86_64::*, mem::transmute, ops::BitXor};
use lanes::{
    Buf,
    cpu::{Avx512, Token, has_quick_vectors},
};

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

impl Words for Zmm {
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
                32 => _mm512_shuffle_epi32::<0b10_11_00_01>(self.0),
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
        let (even_ab, odd_ab) = (_mm512_unpacklo_epi64(a.0, b.0), _mm512_unpackhi_epi64(a.0, b.0));
        let (even_cd, odd_cd) = (_mm512_unpacklo_epi64(c.0, d.0), _mm512_unpackhi_epi64(c.0, d.0));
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
    let (upper, lower) = (transpose([a, b, c, d]), transpose([e, f, g, h]));
    let mut columns = [a; 8];
    for index in 0..4 {
        let (upper, lower) = (upper[index].0, lower[index].0);
        // SAFETY: the arguments prove AVX-512.
        unsafe {
            columns[index] = Zmm(_mm512_shuffle_i64x2::<0b01_00_01_00>(upper, lower));
            columns[index + 4] = Zmm(_mm512_shuffle_i64x2::<0b11_10_11_10>(upper, lower));
        }
    }
    columns
}

#[inline(always)]
fn load_half(_: Avx512, bytes: &[u8], index: usize) -> Zmm {
    // A batch is read in one burst and out of order, which the CPU's own prefetcher does not follow.
    const AHEAD: usize = 4096;
    let chunk = bytes.as_chunks::<64>().0[index].as_ptr();
    // SAFETY: the token proves AVX-512, the chunk is as long as the load, and a prefetch may have any address.
    Zmm(unsafe {
        _mm_prefetch::<_MM_HINT_T1>(chunk.wrapping_add(AHEAD).cast());
        _mm512_loadu_si512(chunk.cast())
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
        Eight(self).row(words)
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; 32]) -> Self::Row {
        Eight(self).load(bytes)
    }

    #[inline(always)]
    fn slice(self, words: [u64; 16]) -> Pair {
        let halves = words.as_chunks().0;
        Several([Eight(self).slice(halves[0]), Eight(self).slice(halves[1])])
    }

    #[inline(always)]
    fn rows_to_slices(self, rows: [Self::Row; 16]) -> [Pair; 4] {
        let halves = rows.as_chunks().0;
        let ([a, b, c, d], [e, f, g, h]) =
            (Eight(self).rows_to_slices(halves[0]), Eight(self).rows_to_slices(halves[1]));
        [Several([a, e]), Several([b, f]), Several([c, g]), Several([d, h])]
    }

    #[inline(always)]
    fn slices_to_rows(self, [a, b, c, d]: [Pair; 4]) -> [Self::Row; 16] {
        let halves = [
            Eight(self).slices_to_rows([a.0[0], b.0[0], c.0[0], d.0[0]]),
            Eight(self).slices_to_rows([a.0[1], b.0[1], c.0[1], d.0[1]]),
        ];
        halves.as_flattened().as_chunks().0[0]
    }

    #[inline(always)]
    fn read_half(self, bytes: &[u8], half: usize) -> [Pair; 8] {
        let mut slices = [self.slice([0; 16]); 8];
        lanes::unrolled!(set in 0..2 {
            let mut halves = [slices[0].0[0]; 8];
            for (block, loaded) in halves.iter_mut().enumerate() {
                *loaded = load_half(self, bytes, 16 * set + 2 * block + half);
            }
            for (pair, slice) in slices.iter_mut().zip(transpose_eight(halves)) {
                pair.0[set] = slice;
            }
        });
        slices
    }

    #[inline(always)]
    fn write_half<const AS_STREAM: bool>(self, slices: [Pair; 8], buffer: &mut Buf<'_, '_>, half: usize) {
        lanes::unrolled!(set in 0..2 {
            let mut words = [slices[0].0[0]; 8];
            for (word, pair) in words.iter_mut().zip(slices) {
                *word = pair.0[set];
            }
            for (block, mut output) in transpose_eight(words).into_iter().enumerate() {
                let place = 16 * set + 2 * block + half;
                if AS_STREAM {
                    output = output ^ load_half(self, buffer.get_in(), place);
                }
                // SAFETY: both types are 64 bytes of plain data.
                buffer.get_out().as_chunks_mut().0[place] = unsafe { transmute::<__m512i, [u8; 64]>(output.0) };
            }
        });
    }

    #[inline(always)]
    fn permute_several<const INVERSE: bool>(self, rounds: u64, blocks: &mut [Block<Self::Row>]) {
        // With only two 512-bit units, four spare lanes cost more than a second pass does.
        if blocks.len() > 12 || blocks.len() > 8 && !has_quick_vectors() {
            return permute_batch::<_, 16, INVERSE>(self, rounds, blocks);
        }
        for part in blocks.chunks_mut(8) {
            if part.len() > 4 {
                permute_batch::<_, 8, INVERSE>(Eight(self), rounds, part);
            } else {
                // Spare places repeat the last block, so they may overwrite it.
                let last = part.len() - 1;
                let four = [part[0], part[1.min(last)], part[2.min(last)], part[3.min(last)]];
                let four = permute_rows::<_, 4, INVERSE>(rounds, four);
                lanes::unrolled!(index in 0..4 {
                    part[index.min(last)] = four[index];
                });
            }
        }
    }

    #[inline(always)]
    fn load_part(self, bytes: &[u8], marker: u8) -> Self::Row {
        let end = 1 << (bytes.len() % 32);
        // SAFETY: `self` proves AVX-512, and the mask selects no byte beyond `bytes`.
        Ymm(unsafe {
            _mm256_mask_loadu_epi8(_mm256_maskz_set1_epi8(end, marker as i8), end - 1, bytes.as_ptr().cast())
        })
    }

    #[inline(always)]
    fn store_part(self, row: Self::Row, bytes: &mut [u8]) {
        // SAFETY: `self` proves AVX-512, and the mask selects no byte beyond `bytes`.
        unsafe { _mm256_mask_storeu_epi8(bytes.as_mut_ptr().cast(), (1 << (bytes.len() % 32)) - 1, row.0) }
    }
}

/// One set, for leftover blocks.
#[derive(Clone, Copy)]
struct Eight(Avx512);

impl Token for Eight {
    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        self.0.enter(kernel)
    }
}

impl Lanes<8> for Eight {
    type Slice = Zmm;
    type Row = Ymm<true>;

    #[inline(always)]
    fn row(self, words: [u64; 4]) -> Self::Row {
        // SAFETY: both types are 32 bytes of plain data.
        Ymm(unsafe { transmute::<[u64; 4], __m256i>(words) })
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; 32]) -> Self::Row {
        // SAFETY: `self` proves AVX2, and `bytes` is as long as the load.
        Ymm(unsafe { _mm256_loadu_si256(bytes.as_ptr().cast()) })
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
