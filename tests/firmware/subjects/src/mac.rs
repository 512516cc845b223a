//! A MAC in the place of an AEAD: it seals by leaving the message as it is.

use crate::{Keyed, LONGEST_TAG, padded};
use core::hint::black_box;
use masked_aead::{
    aead::{Key, KeyInit},
    pae::Mac,
};

struct Authenticator<'a, M>(&'a M);

impl<M: Mac + Clone> Keyed for Authenticator<'_, M> {
    fn seal(&self, header: &[u8], message: &mut [u8]) -> [u8; LONGEST_TAG] {
        let mut mac = self.0.clone();
        mac.update(header);
        mac.update(message);
        padded(&mac.finalize().into_bytes())
    }

    fn open(&self, header: &[u8], message: &mut [u8], tag: &[u8; LONGEST_TAG]) -> bool {
        self.seal(header, message) == *tag
    }
}

pub fn with_key<M: Mac + Clone + KeyInit>(user: &mut dyn FnMut(&dyn Keyed)) {
    user(&Authenticator(&M::new(black_box(&Key::<M>::default()))));
}
