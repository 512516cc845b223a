//! Decryption never panics, opens exactly what was sealed, and leaves the ciphertext when it refuses.

use crate::{AEADS, Choice, Data, Length, Seed, Subject, cut};
use arbitrary::Arbitrary;
use std::num::NonZeroU8;
use testkit::catalog::{Buf, Cipher, Way};
use testkit::reference::Sealed;

#[derive(Arbitrary, Debug)]
pub struct Case {
    choice: Choice,
    call: Call,
    origin: Origin,
    data: Data,
    header: Data,
    header_cuts: Vec<Length>,
}

/// Where the ciphertext comes from.
#[derive(Arbitrary, Debug)]
enum Origin {
    /// `data` is the ciphertext.
    Invented {
        tag: Seed,
    },
    Sealed,
    Mutated(Mutation),
}

#[derive(Arbitrary, Debug)]
enum Mutation {
    Nonce(Flip),
    Header(Flip),
    Ciphertext(Flip),
    Tag(Flip),
    HeaderLength(Length),
    CiphertextLength(Length),
}

#[derive(Arbitrary, Debug)]
struct Flip {
    index: u16,
    bits: NonZeroU8,
}

impl Flip {
    fn apply(&self, bytes: &mut [u8]) {
        if let Some(index) = usize::from(self.index).checked_rem(bytes.len()) {
            bytes[index] ^= self.bits.get();
        }
    }
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq)]
enum Call {
    InPlace,
    Separate,
    /// With the tag at the buffer's end.
    Appended,
    HeaderInPieces,
    VectorOfHeaders,
    Threads,
}

/// All that the receiver gets.
#[derive(Clone, PartialEq)]
struct Packet {
    nonce: Vec<u8>,
    header: Vec<u8>,
    sealed: Sealed,
}

/// `bytes`, cut or filled with zeros.
fn resized(subject: &Subject<dyn Cipher>, bytes: &[u8], len: Length) -> Vec<u8> {
    let mut resized = bytes.to_vec();
    resized.resize(subject.len(len), 0);
    resized
}

impl Case {
    /// `schemes` are names as in the vectors.
    pub fn check(&self, schemes: &[&str]) {
        let subject = self.choice.among(&AEADS, |entry| schemes.contains(&&*entry.instance.scheme));
        let subject = subject.with_portable_lae_kept_short();
        let (data, nonce) = (subject.bytes(&self.data), subject.nonce.clone());

        if let Origin::Invented { tag } = &self.origin {
            let sealed = Sealed { ct: data, tag: tag.stretch(subject.entry.instance.tag_len) };
            // This header may be too long for the scheme.
            let packet = Packet { nonce, header: subject.bytes(&self.header), sealed };
            // The fuzzer knows the key and watches comparisons, so it may come upon the right tag.
            if let Some(message) = self.open(&subject, &packet) {
                assert_eq!(self.seal(&subject, &packet.header, &message), packet.sealed, "{}", subject.label);
            }
            return self.check_shorter_than_a_tag(&subject, &packet.sealed.tag);
        }

        let header = subject.header(&self.header);
        let sent = Packet { nonce, sealed: self.seal(&subject, &header, &data), header };
        let mut received = sent.clone();
        if let Origin::Mutated(mutation) = &self.origin {
            match mutation {
                Mutation::Nonce(flip) => flip.apply(&mut received.nonce),
                Mutation::Header(flip) => flip.apply(&mut received.header),
                Mutation::Ciphertext(flip) => flip.apply(&mut received.sealed.ct),
                Mutation::Tag(flip) => flip.apply(&mut received.sealed.tag),
                Mutation::HeaderLength(len) => received.header = resized(&subject, &sent.header, *len),
                Mutation::CiphertextLength(len) => {
                    received.sealed.ct = resized(&subject, &sent.sealed.ct, *len)
                }
            }
        }
        assert_eq!(self.open(&subject, &received), (received == sent).then_some(data), "{}", subject.label);
    }

    fn check_shorter_than_a_tag(&self, subject: &Subject<dyn Cipher>, tag: &[u8]) {
        let stub = &tag[..self.data.0.get() % tag.len()];
        let mut buffer = stub.to_vec();
        subject.cipher().open_and_truncate(&subject.nonce, &[], &mut buffer).expect_err(&subject.label);
        assert_eq!(buffer, stub, "{}", subject.label);
    }

    fn with_way<R>(&self, cipher: &dyn Cipher, header: &[u8], body: impl FnOnce(Way<'_>) -> R) -> R {
        // More headers than these are an error when sealing.
        let pieces = cut(header, &self.header_cuts[..self.header_cuts.len().min(250)]);
        let way = match self.call {
            Call::HeaderInPieces => Way::Pieces(&pieces),
            Call::VectorOfHeaders => Way::Headers(&pieces),
            Call::Threads => Way::Threads(header),
            Call::InPlace | Call::Separate | Call::Appended => Way::OneCall(header),
        };
        body(if cipher.offers(way) { way } else { Way::OneCall(header) })
    }

    fn seal(&self, subject: &Subject<dyn Cipher>, header: &[u8], message: &[u8]) -> Sealed {
        self.with_way(&*subject.cipher(), header, |way| subject.seal(way, message))
    }

    /// The message, unless the packet is refused.
    fn open(&self, subject: &Subject<dyn Cipher>, packet: &Packet) -> Option<Vec<u8>> {
        let (cipher, Packet { nonce, header, sealed: Sealed { ct, tag } }) = (&*subject.cipher(), packet);
        let input = if self.call == Call::Appended { [&ct[..], tag].concat() } else { ct.clone() };
        let mut output = input.clone();
        let verdict = self.with_way(cipher, header, |way| match self.call {
            Call::Appended => cipher.open_and_truncate(nonce, header, &mut output),
            Call::Separate => {
                output.fill(0xa5);
                cipher.open(nonce, way, Buf::new(&input, &mut output).unwrap(), tag)
            }
            _ => cipher.open(nonce, way, output.as_mut_slice().into(), tag),
        });
        assert!(verdict.is_ok() || output == input, "{} did not leave the ciphertext", subject.label);
        verdict.ok().map(|()| output)
    }
}
