//! PAuth as a MAC.

use crate::auth::{MAX_LEN, Run, Seed};
use aead::consts::U16;
use lanes::aes::{Block, Forward, Keyed};
use masking::{Field, Type0};
use mode::{Authenticate, Mac, Mode, Secret};

/// A parallel MAC over any block cipher with 16-byte blocks, for up to 2^50 bytes. It needs a key of its own.
#[derive(Clone)]
pub struct Pauth<C: Forward, F: Field = Type0>(Secret<Mac<Key<C, F>>>);

mode::aes_aliases!(Pauth: Aes128Pauth, Aes192Pauth, Aes256Pauth);

#[derive(Clone)]
struct Key<C, F> {
    cipher: Keyed<C>,
    seed: Seed<F>,
}

impl<C: Forward, F: Field> Pauth<C, F> {
    #[inline]
    fn with_parts(cipher: Keyed<C>, fstr: Block) -> Self {
        Self(Secret::new(Mac::new(Key { seed: Seed::new(cipher.forward(), fstr), cipher })))
    }
}

crate::constructors!(impl[C, F] Pauth<C, F>);
mode::mac_traits!(impl[C: Forward, F: Field] Pauth<C, F>, output U16);
mode::opaque!(impl[C: Forward, F: Field] Pauth<C, F>, named "Pauth", wraps C);

impl<C, F: Field> Mode for Key<C, F> {
    type State<'a> = Run;
    type Tag = [u8; 16];
    const MAX_MESSAGE: u64 = MAX_LEN;

    #[inline]
    fn start(&self, _: &[u8], _: &[u8]) -> Run {
        self.seed.start()
    }
}

impl<C: Forward, F: Field> Authenticate for Key<C, F> {
    type Chunk = [u8; 16];

    #[inline]
    fn absorb(&self, run: &mut Run, chunks: &[u8]) {
        self.seed.absorb(self.cipher.forward(), run, chunks);
    }

    #[inline]
    fn tag(&self, run: &mut Run, rest: &[u8]) -> [u8; 16] {
        self.seed.finish(self.cipher.forward(), run, rest).bytes()
    }
}
