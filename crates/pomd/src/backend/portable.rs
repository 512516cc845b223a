//! The `sha2` crate's compression functions.

use super::{Compress, Keyed};
use cpu::{
    Portable,
    bytes::{array_at, array_at_mut},
    unroll,
};
use sha2::block_api::{compress256, compress512};

macro_rules! impl_compress {
    ($len:literal bytes of $word:ident, by $compress:ident) => {
        impl Compress<[u8; $len]> for Keyed<'_, Portable, [u8; $len]> {
            type Chain = [$word; 8];

            #[inline]
            fn chain(self, bytes: [u8; $len]) -> [$word; 8] {
                let mut words = [0; 8];
                unroll!(8, |index| {
                    words[index] = $word::from_be_bytes(*array_at(&bytes, index * size_of::<$word>()));
                });
                words
            }

            #[inline]
            fn bytes(self, chain: [$word; 8]) -> [u8; $len] {
                let mut bytes = [0; $len];
                unroll!(8, |index| {
                    *array_at_mut(&mut bytes, index * size_of::<$word>()) = chain[index].to_be_bytes();
                });
                bytes
            }

            #[inline]
            fn compress(self, mut chain: [$word; 8], tweak: [u8; $len], input: [u8; $len]) -> [$word; 8] {
                let tweak = self.chain(tweak);
                unroll!(8, |index| {
                    chain[index] ^= tweak[index];
                });
                $compress(&mut chain, [*self.1, input].as_flattened().as_chunks().0);
                chain
            }
        }
    };
}

impl_compress!(32 bytes of u32, by compress256);
impl_compress!(64 bytes of u64, by compress512);
