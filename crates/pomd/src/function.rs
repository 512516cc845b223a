//! The keyed compression function F.

use crate::sizes::BlockSizes;
use masking::{Be256, Be512, Double};
use mode::Chunk;

/// n bytes, which are also a field element.
pub trait Block: Double + Send + Sync {
    type Bytes: Chunk;
    const LEN: usize = Self::Bytes::LEN;

    fn new(bytes: Self::Bytes) -> Self;
    fn to_bytes(self) -> Self::Bytes;

    /// pad(`bytes`, n), for up to n bytes.
    #[inline(always)]
    fn padded(bytes: &[u8]) -> Self {
        let mut block = Self::Bytes::ZERO;
        block.as_mut()[..bytes.len()].copy_from_slice(bytes);
        if let Some(marker) = block.as_mut().get_mut(bytes.len()) {
            *marker = 0x80;
        }
        Self::new(block)
    }
}

macro_rules! blocks {
    ($($field:ident: $len:literal),+) => {$(
        impl Block for $field {
            type Bytes = [u8; $len];

            #[inline(always)]
            fn new(bytes: Self::Bytes) -> Self {
                Self::from_bytes(bytes)
            }

            #[inline(always)]
            fn to_bytes(self) -> Self::Bytes {
                *self.bytes()
            }
        }
    )+};
}

blocks!(Be256: 32, Be512: 64);

/// One back end's F.
pub trait Compress<B>: Copy {
    /// A chaining value, laid out as the back end's instructions want it.
    type Chain: Copy;

    fn chain(self, block: B) -> Self::Chain;
    fn block(self, chain: Self::Chain) -> B;
    /// F(`chain` ^ `tweak`, `input`), under `key`.
    fn compress(self, key: &B, chain: Self::Chain, tweak: B, input: B) -> Self::Chain;
}

/// Work that any back end can do.
pub trait Kernel<B> {
    fn run(self, function: impl Compress<B>, key: &B);
}

/// F with its key and its choice of back end.
pub trait Function: Clone + Send + Sync {
    type Block: Block;

    fn run(&self, kernel: impl Kernel<Self::Block>);

    /// One call.
    fn call(&self, mut chain: Self::Block, input: Self::Block) -> Self::Block {
        struct Call<'a, B>(&'a mut B, B);

        impl<B: Block> Kernel<B> for Call<'_, B> {
            #[inline(always)]
            fn run(self, f: impl Compress<B>, key: &B) {
                *self.0 = f.block(f.compress(key, f.chain(*self.0), B::default(), self.1));
            }
        }

        self.run(Call(&mut chain, input));
        chain
    }
}

pub trait Sealed {}

/// Where the compression function comes from: `sha2::Sha256`, `sha2::Sha512`, or behind `hazmat` your own. Sealed.
pub trait Hash: Sealed {
    /// Its block size n.
    type Size: BlockSizes;

    #[doc(hidden)]
    type Function: Function<Block = <Self::Size as BlockSizes>::Block>;
}
