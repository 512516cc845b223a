//! PAuth as a MAC: `docs/spec/pae-dae.md`.

use aead::consts::U16;
use aes_kernels::{BLOCK_LEN, Block, Forward, Keyed};
use core::marker::PhantomData;
use masking::{Field, Type0};
use mode::{AsMac, Authenticate, Depth, HasDepth, Mac, Mode, SecretKey};
use pauth::{MAX_LEN, Run, Seed, entries};

/// A parallel MAC over any block cipher with 16-byte blocks, for up to 2^50 bytes. It needs a key of its own.
#[derive(Clone)]
pub struct Pauth<C: Forward, F: Field = Type0>(SecretKey<Mac<PauthKey<C, F>>>);

mode::aes_aliases! {
    /// The tag has 16 bytes, and there is no nonce. It needs a key of its own. The [crate's page](crate) has an example.
    Pauth: Aes128Pauth, Aes192Pauth, Aes256Pauth
}

#[derive(Clone)]
struct PauthKey<C, F> {
    cipher: Keyed<C>,
    seed: Seed,
    field: PhantomData<F>,
}

impl<C: Forward, F: Field> Pauth<C, F> {
    #[inline]
    fn with_parts(cipher: Keyed<C>, fstr: Block) -> Self {
        let seed = entries::seed::<F>(cipher.forward(), fstr);
        Self(SecretKey::new(Mac::new(PauthKey { cipher, seed, field: PhantomData })))
    }
}

pauth::constructors!(impl[C, F] Pauth<C, F>);
mode::mac_traits!(impl[C: Forward, F: Field] Pauth<C, F>, output U16);
mode::opaque!(impl[C: Forward, F: Field] Pauth<C, F>, named "Pauth", wraps C);

impl<C, F: Field> HasDepth for PauthKey<C, F> {
    #[inline]
    fn depth(&self) -> Depth {
        self.cipher.depth_with_powers::<F>()
    }
}

impl<C, F: Field> Mode for PauthKey<C, F> {
    type State<'a> = Run;
    type Tag = [u8; 16];
    const MAX_MESSAGE: u64 = MAX_LEN;
}

impl<C: Forward, F: Field> AsMac for PauthKey<C, F> {
    #[inline]
    fn start_mac(&self) -> Run {
        self.seed.start()
    }

    /// `digest`'s methods take a MAC by value, and their copies of so large a one push the kernels further down.
    #[inline]
    fn depth_of_mac(&self) -> Depth {
        self.depth().max(Depth::Low)
    }
}

impl<C: Forward, F: Field> Authenticate for PauthKey<C, F> {
    type Chunk = [u8; BLOCK_LEN];

    #[inline]
    fn absorb(&self, run: &mut Run, chunks: &[u8]) {
        entries::absorb::<F>(self.cipher.forward(), run, chunks);
    }

    #[inline]
    fn tag(&self, run: &mut Run, rest: &[u8]) -> [u8; 16] {
        entries::finish::<F>(self.cipher.forward(), &self.seed, run, rest).bytes()
    }
}
