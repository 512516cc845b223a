//! The `sha2` crate's compression functions.

use crate::function::Compress;
use core::array::from_fn;
use lanes::cpu::Portable;
use masking::{Be256, Be512};
use sha2::block_api::{compress256, compress512};

macro_rules! portable {
    ($block:ident, $word:ident, $compress:ident) => {
        impl Compress<$block> for Portable {
            type Chain = [$word; 8];

            #[inline]
            fn chain(self, block: $block) -> [$word; 8] {
                from_fn(|index| $word::from_be_bytes(block.bytes().as_chunks().0[index]))
            }

            #[inline]
            fn block(self, chain: [$word; 8]) -> $block {
                let mut bytes = [0; 8 * size_of::<$word>()];
                bytes.copy_from_slice(chain.map($word::to_be_bytes).as_flattened());
                $block::from_bytes(bytes)
            }

            #[inline]
            fn compress(self, key: &$block, chain: [$word; 8], tweak: $block, input: $block) -> [$word; 8] {
                let tweak = self.chain(tweak);
                let mut chain = from_fn(|index| chain[index] ^ tweak[index]);
                $compress(&mut chain, [*key.bytes(), *input.bytes()].as_flattened().as_chunks().0);
                chain
            }
        }
    };
}

portable!(Be256, u32, compress256);
portable!(Be512, u64, compress512);
