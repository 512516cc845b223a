//! `VectorMac`'s own interface, and its construction over another MAC.

use crate::instance;
use masked_aead::{
    opp_mro::Mro4Mac,
    pae::{Aes128VectorPauth, Error, KeyInit, Mac, VectorMac},
};

#[test]
fn update_extends_the_last_string_or_begins_the_first() {
    let expected =
        |strings: &[&[u8]]| instance("pauth", &[7; 16], 16).keyed().seal_with_headers(&[], strings, &[]).tag;
    let mut mac = Aes128VectorPauth::new_from_slice(&[7; 16]).unwrap();
    assert_eq!(mac.finalize_reset().into_bytes()[..], expected(&[]));
    mac.update(b"");
    assert_eq!(mac.finalize_reset().into_bytes()[..], expected(&[b""]));
    mac.push(b"forgotten").unwrap();
    Mac::reset(&mut mac);
    mac.update(b"one");
    mac.push(b"t").unwrap();
    mac.update(b"wo");
    assert_eq!(mac.finalize_reset().into_bytes()[..], expected(&[b"one", b"two"]));

    (0..254).for_each(|_| mac.push(b"x").unwrap());
    assert_eq!(mac.push(b"y"), Err(Error));
    assert_eq!(mac.finalize().into_bytes()[..], expected(&[&b"x"[..]; 254]));
}

#[test]
fn over_a_mac_with_another_output_size() {
    let inner = |input: &[u8]| Mro4Mac::new(&[7; 32].into()).chain_update(input).finalize().into_bytes();
    let sum = inner(b"\x01one").into_iter().zip(inner(b"\x02two")).map(|(a, b)| a ^ b);
    let mut mac = VectorMac::<Mro4Mac>::new(&[7; 32].into());
    mac.push(b"one").and(mac.push(b"two")).unwrap();
    assert_eq!(mac.finalize().into_bytes(), inner(&Vec::from_iter([0].into_iter().chain(sum))));
}

#[test]
fn over_a_mac_that_cannot_reset() {
    type Hmac = hmac::Hmac<masked_aead::pomd::sha2::Sha256>;
    let inner =
        |input: &[u8]| Hmac::new_from_slice(b"key").unwrap().chain_update(input).finalize().into_bytes();
    let mut mac = VectorMac::<Hmac>::new_from_slice(b"key").unwrap().chain_update(b"one");
    assert_eq!(mac.finalize_reset().into_bytes(), inner(&[&[0], &inner(b"\x01one")[..]].concat()));
    assert_eq!(mac.finalize().into_bytes(), inner(&[0]));
}
