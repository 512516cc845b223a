//! Ciphers other than plain AES: another design, a borrowed one, and one with only its forward direction.

use crate::{Random, instance, seal};
use aes::{
    Aes128, Aes128Enc,
    cipher::{BlockCipherDecrypt, BlockCipherEncrypt},
};
use camellia::Camellia128;
use masked_aead::{
    aead::{Error, KeyInit},
    dae::{Aes128Daead, Dae, Daead},
    gocb::{Aes128Ocb3, Gocb1, Gocb2, Ocb3},
    pae::{Aes128Paead2, Mac, Paead1, Paead2, Pauth},
};
use testkit::catalog::{Buf, Tier};
use testkit::reference::{Sealed, masking::Tower, pae::Pae, pattern};

const KEY: [u8; 16] = [7; 16];

#[test]
fn camellia_against_the_reference() {
    let (camellia, key, mut random) = (Camellia128::new(&KEY.into()), &KEY.into(), Random::new());
    let apply = |block: [u8; 16], direction: fn(&Camellia128, &mut aes::Block)| {
        let mut block = block.into();
        direction(&camellia, &mut block);
        block.0
    };
    let (e, d) =
        (|block| apply(block, Camellia128::encrypt_block), |block| apply(block, Camellia128::decrypt_block));
    let pae = Pae { e: &e, d: &d, field: Tower::parse("Type0"), fstr: [0; 16] };
    for _ in 0..8 {
        let (nonce, header, message) = (random.bytes(16), random.bytes_under(1200), random.bytes_under(2200));
        let (short, header, message) = (&nonce[..12], &header[..], &message[..]);
        let gocb = |scheme| testkit::reference::gocb::seal(&e, scheme, 16, short, header, message);
        assert_eq!(seal(&Ocb3::<Camellia128>::new(key), short, header, message), gocb("ocb3"));
        assert_eq!(seal(&Gocb1::<Camellia128>::new(key), short, header, message), gocb("gocb1"));
        assert_eq!(seal(&Gocb2::<Camellia128>::new(key), short, header, message), gocb("gocb2"));
        let expected = |scheme| pae.seal(scheme, 16, &nonce, header, message);
        assert_eq!(seal(&Paead1::<Camellia128>::new(key), &nonce, header, message), expected("paead1"));
        assert_eq!(seal(&Paead2::<Camellia128>::new(key), &nonce, header, message), expected("paead2"));
        assert_eq!(seal(&Daead::<Camellia128>::new(key), &nonce, header, message), expected("daead"));
        let tag = Pauth::<Camellia128>::new(key).chain_update(message).finalize().into_bytes();
        assert_eq!(tag[..], expected("pauth").tag);
    }
}

#[test]
fn a_borrowed_cipher_equals_the_fused_one() {
    let (aes, key, data) = (Aes128::new(&KEY.into()), &KEY.into(), pattern(1000, 0));
    assert_eq!(
        seal(&Ocb3::<_>::from(&aes), &[1; 12], &data, &data),
        seal(&Aes128Ocb3::new(key), &[1; 12], &data, &data)
    );
    assert_eq!(
        seal(&Paead2::<_>::from(&aes), &[1; 16], &data, &data),
        seal(&Aes128Paead2::new(key), &[1; 16], &data, &data)
    );
    assert_eq!(
        seal(&Daead::<_>::from(&aes), &[1; 16], &data, &data),
        seal(&Aes128Daead::new(key), &[1; 16], &data, &data)
    );
}

fn each_tier_and_length(check: impl Fn(&[u8])) {
    for (tier, _) in Tier::distinct(masked_aead::gocb::backend) {
        for len in [0, 5, 16, 2048, 2049, 4096, 5000] {
            tier.limit(|| check(&pattern(len, 0)));
        }
    }
}

#[test]
fn sealing_with_the_forward_direction_alone() {
    macro_rules! check {
        ($message:ident, $type:ident, $scheme:literal, $nonce:expr) => {
            let mut ct = $message.to_vec();
            let tag = $type::<Aes128Enc>::new(&KEY.into()).encrypt_only(
                &$nonce.into(),
                b"header",
                (&mut ct[..]).into(),
            );
            let expected = instance($scheme, &KEY, 16).keyed().seal(&$nonce, b"header", $message);
            assert_eq!(Sealed { ct, tag: tag.unwrap().to_vec() }, expected);
        };
    }
    each_tier_and_length(|message| {
        check!(message, Ocb3, "ocb3", [1; 12]);
        check!(message, Gocb1, "gocb1", [1; 12]);
        check!(message, Gocb2, "gocb2", [1; 12]);
        check!(message, Paead1, "paead1", [1; 16]);
        let expected = instance("dae", &KEY, 16).keyed().seal(&[], &[], message);
        assert_eq!(seal(&Dae::<Aes128Enc>::new(&KEY.into()), &[], &[], message), expected);
    });
}

#[test]
fn opening_with_the_forward_direction_alone() {
    each_tier_and_length(|message| {
        let Sealed { ct, tag } = instance("paead2", &KEY, 16).keyed().seal(&[1; 16], b"header", message);
        let cipher = Paead2::<Aes128Enc>::new(&KEY.into());
        for (header, verdict, expected) in [(b"header", Ok(()), message), (b"Header", Err(Error), &ct[..])] {
            let open = |buffer: Buf<'_, '_>| {
                cipher.decrypt_only(&[1; 16].into(), header, buffer, tag[..].try_into().unwrap())
            };
            let (mut in_place, mut separate) = (ct.clone(), vec![0xa5; ct.len()]);
            assert_eq!((open(in_place.as_mut_slice().into()), &in_place[..]), (verdict, expected));
            assert_eq!((open(Buf::new(&ct, &mut separate).unwrap()), &separate[..]), (verdict, expected));
        }
    });
}
