//! A MAC of a vector of strings, from a MAC of one: VAuth in `docs/spec/pae-dae.md`.

use crate::{Aes128Pauth, Aes192Pauth, Aes256Pauth};
use aead::{Error, Key, KeyInit, KeySizeUser, Result};
use digest::{FixedOutput, MacMarker, Output, OutputSizeUser};
use mode::{Depth, Dit, HasDepth, Secret, SecretKey, without_residue};
use pauth::MAX_STRINGS;

/// A MAC of up to 254 strings, over a MAC `M` that is a pseudorandom function, as PAuth, HMAC and CMAC are. It needs a
/// key of its own. Being unforgeable is not enough for `M`, since its tags are XORed together.
///
/// [`push`](Self::push) adds a string, and `update` extends the last one, or begins the first. No strings and one empty
/// string are different inputs.
///
/// ```
/// use pae::{Aes128VectorPauth, KeyInit, Mac};
///
/// let tag_of = |strings: &[&[u8]]| {
///     let mut mac = Aes128VectorPauth::new(&[7; 16].into());
///     strings.iter().try_for_each(|string| mac.push(string)).map(|()| mac.finalize())
/// };
/// assert!(tag_of(&[b"ab", b"c"])? != tag_of(&[b"a", b"bc"])?);
/// # Ok::<(), pae::Error>(())
/// ```
#[derive(Clone)]
pub struct VectorMac<M: MacMarker + FixedOutput + Clone>(SecretKey<Strings<M>>);

/// [`VectorMac`] over [`Aes128Pauth`]: a key of 16 bytes, a tag of 16, and no nonce. [`VectorMac`] has an example.
pub type Aes128VectorPauth = VectorMac<Aes128Pauth>;
/// [`VectorMac`] over [`Aes192Pauth`]: a key of 24 bytes, a tag of 16, and no nonce. [`VectorMac`] has an example.
pub type Aes192VectorPauth = VectorMac<Aes192Pauth>;
/// [`VectorMac`] over [`Aes256Pauth`]: a key of 32 bytes, a tag of 16, and no nonce. [`VectorMac`] has an example.
pub type Aes256VectorPauth = VectorMac<Aes256Pauth>;

#[derive(Clone)]
struct Strings<M: OutputSizeUser> {
    /// With no input. Copies of it stand in for a reset, which not every MAC has.
    fresh: M,
    /// Holds the last string, if there is any.
    mac: M,
    /// The XOR of the earlier strings' tags.
    sum: Output<M>,
    count: u8,
}

/// `M` is moved through our frames, and clears its own below them.
impl<M: OutputSizeUser> HasDepth for Strings<M> {
    fn depth(&self) -> Depth {
        Depth::Deep
    }
}

impl<M: FixedOutput + Clone> Strings<M> {
    /// Out of line, so that the copies lie below the caller's frame, where a drop clears them.
    #[inline(never)]
    fn take_tag(&mut self) -> Output<M> {
        core::mem::replace(&mut self.mac, self.fresh.clone()).finalize_fixed()
    }

    fn end_string(&mut self) {
        let _dit = Dit::set();
        if self.count > 0 {
            let tag = Secret::new(self.take_tag());
            self.sum.iter_mut().zip(tag.iter()).for_each(|(sum, byte)| *sum ^= byte);
        }
    }

    fn begin_string(&mut self) {
        self.end_string();
        self.count += 1;
        self.mac.update(&[self.count]);
    }

    fn update(&mut self, piece: &[u8]) {
        if self.count == 0 {
            self.begin_string();
        }
        self.mac.update(piece);
    }

    fn tag(&mut self) -> Output<M> {
        self.end_string();
        self.mac.update(&[0]);
        if self.count > 0 {
            self.mac.update(&self.sum);
        }
        self.take_tag()
    }

    fn finish(&mut self) -> Output<M> {
        let tag = self.tag();
        self.sum = Default::default();
        self.count = 0;
        tag
    }

    fn reset(&mut self) {
        self.take_tag();
        self.sum = Default::default();
        self.count = 0;
    }
}

impl<M: MacMarker + FixedOutput + Clone> VectorMac<M> {
    fn over(mac: &M) -> Self {
        Self(SecretKey::new(Strings {
            fresh: mac.clone(),
            mac: mac.clone(),
            sum: Default::default(),
            count: 0,
        }))
    }

    /// Adds a string, which `update` may then extend.
    ///
    /// # Errors
    /// There are 254 already. Nothing changes.
    pub fn push(&mut self, string: &[u8]) -> Result<()> {
        if usize::from(self.0.count) == MAX_STRINGS {
            return Err(Error);
        }
        self.0.begin_string();
        self.0.update(string);
        Ok(())
    }
}

/// Takes over a keyed MAC, which should have had no input.
impl<M: MacMarker + FixedOutput + Clone> From<M> for VectorMac<M> {
    fn from(mac: M) -> Self {
        without_residue(Depth::Deep, || Self::over(&mac))
    }
}

impl<M: MacMarker + FixedOutput + Clone + KeySizeUser> KeySizeUser for VectorMac<M> {
    type KeySize = M::KeySize;
}

impl<M: MacMarker + FixedOutput + Clone + KeyInit> KeyInit for VectorMac<M> {
    fn new(key: &Key<Self>) -> Self {
        without_residue(Depth::Deep, || Self::over(&M::new(key)))
    }

    fn new_from_slice(key: &[u8]) -> core::result::Result<Self, digest::InvalidLength> {
        without_residue(Depth::Deep, || {
            M::new_from_slice(key).as_ref().map(Self::over).map_err(|&error| error)
        })
    }
}

mode::mac_traits!(impl[M: MacMarker + FixedOutput + Clone] VectorMac<M>, output M::OutputSize);
mode::opaque!(impl[M: MacMarker + FixedOutput + Clone] VectorMac<M>, named "VectorMac", wraps M);
