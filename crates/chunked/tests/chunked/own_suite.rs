//! A user's own AEAD, at the edge of what a suite may be.

use crate::support::*;
use chunked::{
    CHUNK_LEN, HEADER_LEN, Suite,
    aead::{
        self, AeadCore, AeadInOut, Key, KeyInit, KeySizeUser, Nonce, Tag, TagPosition,
        consts::{U96, U128},
        inout::InOutBuf,
    },
};
use std::io::{Read, Write};

/// It has the longest key, nonce and tag that a suite may have. It only copies, and does so even after a wrong tag.
struct Widest;

impl Suite for Widest {
    type Aead = Self;
    const NAME: &'static str = "WIDEST";
}

impl KeySizeUser for Widest {
    type KeySize = U128;
}

impl KeyInit for Widest {
    fn new(_: &Key<Self>) -> Self {
        Self
    }
}

impl AeadCore for Widest {
    type NonceSize = U96;
    type TagSize = U128;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

impl AeadInOut for Widest {
    fn encrypt_inout_detached(
        &self,
        _: &Nonce<Self>,
        _: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) -> aead::Result<Tag<Self>> {
        let _ = buffer.into_out_with_copied_in();
        Ok(Tag::<Self>::default())
    }

    fn decrypt_inout_detached(
        &self,
        _: &Nonce<Self>,
        _: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag<Self>,
    ) -> aead::Result<()> {
        let _ = buffer.into_out_with_copied_in();
        if *tag == Tag::<Self>::default() { Ok(()) } else { Err(aead::Error) }
    }
}

#[test]
fn the_buffers_fit_the_widest_suite() {
    let message = pattern(CHUNK_LEN + 1);
    let mut writer = keyed::<Widest>().writer(CONTEXT, Vec::new()).unwrap();
    writer.write_all(&message).unwrap();
    let sealed = writer.finish().unwrap();
    assert_eq!(sealed.len(), HEADER_LEN + message.len() + 2 * 128);

    let mut opened = Vec::new();
    keyed::<Widest>().reader(CONTEXT, &sealed[..]).unwrap().read_to_end(&mut opened).unwrap();
    assert!(opened == message);
}

#[test]
fn unverified_plaintext_never_stays_in_the_callers_buffer() {
    let cipher = keyed::<Widest>();
    let mut sealed = cipher.encrypt(&[7; CHUNK_LEN][..]).unwrap();
    sealed[HEADER_LEN + CHUNK_LEN] ^= 1;
    let mut output = [0; CHUNK_LEN];
    cipher.reader(b"", &sealed[..]).unwrap().read(&mut output).unwrap_err();
    assert!(!output.contains(&7));
}
