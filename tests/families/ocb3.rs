//! OCB3 against its RFC and against the `ocb3` crate.

use crate::{Random, seal};
use aes::{Aes128, Aes192, Aes256};
use masked_aead::{
    aead::{AeadInOut, Key, KeyInit, Tag, consts::*},
    gocb::{self, Ocb3},
};
use testkit::catalog::Tier;

/// RFC 7253, appendix A.
fn iterated<A: AeadInOut + KeyInit>() -> String {
    let mut key = Key::<A>::default();
    *key.last_mut().unwrap() = 8 * size_of::<Tag<A>>() as u8;
    let cipher = A::new(&key);
    let encrypt = |number: usize, header: &[u8], message: &[u8]| {
        let sealed = seal(&cipher, &(number as u128).to_be_bytes()[4..], header, message);
        [sealed.ct, sealed.tag].concat()
    };
    let round = |i| {
        let zeros = vec![0; i];
        [encrypt(3 * i + 1, &zeros, &zeros), encrypt(3 * i + 2, &[], &zeros), encrypt(3 * i + 3, &zeros, &[])]
            .concat()
    };
    hex::encode_upper(encrypt(385, &Vec::from_iter((0..128).flat_map(round)), &[]))
}

#[test]
fn the_rfcs_iterated_test() {
    for (tier, _) in Tier::distinct(gocb::backend) {
        tier.limit(|| {
            assert_eq!(iterated::<Ocb3<Aes128>>(), "67E944D23256C5E0B6C61FA22FDF1EA2");
            assert_eq!(iterated::<Ocb3<Aes192>>(), "F673F2C3E7174AAE7BAE986CA9F29E17");
            assert_eq!(iterated::<Ocb3<Aes256>>(), "D90EB8E9C977C88B79DD793D7FFA161C");
            assert_eq!(iterated::<Ocb3<Aes128, U12, U12>>(), "77A3D8E73589158D25D01209");
            assert_eq!(iterated::<Ocb3<Aes192, U12, U12>>(), "05D56EAD2752C86BE6932C5E");
            assert_eq!(iterated::<Ocb3<Aes256, U12, U12>>(), "5458359AC23B0CBA9E6330DD");
            assert_eq!(iterated::<Ocb3<Aes128, U12, U8>>(), "192C9B7BD90BA06A");
            assert_eq!(iterated::<Ocb3<Aes192, U12, U8>>(), "0066BC6E0EF34E24");
            assert_eq!(iterated::<Ocb3<Aes256, U12, U8>>(), "7D4EA5D445501CBE");
        });
    }
}

/// Key, nonce, header and message, to ciphertext and tag.
type Seal = fn([&[u8]; 4]) -> Vec<u8>;

fn seal_with<A: AeadInOut + KeyInit>([key, nonce, header, message]: [&[u8]; 4]) -> Vec<u8> {
    let mut data = message.to_vec();
    let tag = A::new_from_slice(key).unwrap().encrypt_inout_detached(
        nonce.try_into().unwrap(),
        header,
        (&mut data[..]).into(),
    );
    data.extend(tag.unwrap());
    data
}

#[test]
fn every_size_against_the_ocb3_crate() {
    let mut random = Random::new();
    let mut compare = |nonce_len: usize, ours: Seal, theirs: Seal| {
        for (tier, _) in Tier::distinct(gocb::backend) {
            let inputs = [
                random.bytes(16),
                random.bytes(nonce_len),
                random.bytes_under(700),
                random.bytes_under(1500),
            ];
            let inputs = inputs.each_ref().map(Vec::as_slice);
            assert_eq!(tier.limit(|| ours(inputs)), theirs(inputs));
        }
    };
    macro_rules! sizes {
        ([$($nonce:ident)+] $tags:tt) => { $(sizes!($nonce $tags);)+ };
        ($nonce:ident [$($tag:ident)+]) => {$(
            let ours = seal_with::<Ocb3<Aes128, $nonce, $tag>>;
            compare(size_of::<gocb::Nonce<$nonce>>(), ours, seal_with::<::ocb3::Ocb3<Aes128, $nonce, $tag>>);
        )+};
    }
    sizes!([U6 U7 U8 U9 U10 U11 U12 U13 U14 U15] [U8 U9 U10 U11 U12 U13 U14 U15 U16]);
}

/// Steps of 256 KiB and more come from a product, not from the key's table.
#[test]
fn a_long_message_against_the_ocb3_crate() {
    let data = Random::new().bytes(600_001);
    let inputs = [&data[..16], &data[16..28], &data[1..], &data];
    let expected = seal_with::<::ocb3::Ocb3<Aes128>>(inputs);
    for (tier, backend) in Tier::distinct(gocb::backend) {
        assert!(tier.limit(|| seal_with::<Ocb3<Aes128>>(inputs)) == expected, "{backend}");
    }
}

#[test]
fn a_program_needs_only_its_import_changed() {
    macro_rules! program {
        ($library:ident) => {{
            use $library::{
                AeadCore, AeadInOut, Array, Error, KeyInit, KeySizeUser, Nonce, Ocb3, Tag,
                aead::{Aead, Payload},
                consts::{U12, U15},
            };
            type Cipher = Ocb3<Aes256, U15, U12>;

            let key: Array<u8, <Cipher as KeySizeUser>::KeySize> = Array([3; 32]);
            let nonce: Nonce<<Cipher as AeadCore>::NonceSize> = Array([4; 15]);
            let cipher = Cipher::new(&key);
            let mut sealed = cipher.encrypt(&nonce, Payload { msg: b"plaintext", aad: b"header" }).unwrap();
            assert_eq!(cipher.decrypt(&nonce, &sealed[..]), Err(Error));
            let tag: Tag<U12> = Cipher::from(Aes256::new(&key))
                .encrypt_inout_detached(&nonce, b"", (&mut sealed[..]).into())
                .unwrap();
            (sealed, tag)
        }};
    }
    assert_eq!(program!(gocb), program!(ocb3));
}

/// A server may keep a key for each of its peers.
#[cfg(target_arch = "x86_64")]
#[test]
fn a_key_is_small() {
    assert!(size_of::<gocb::Aes256Ocb3>() <= 928, "{}", size_of::<gocb::Aes256Ocb3>());
}
