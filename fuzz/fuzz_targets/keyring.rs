//! A ring opens a record or a wrapped key only if it is unchanged and of that kind, and parts open only in order.

#![no_main]

use arbitrary::Arbitrary;
use masked_aead::chunked::{Aes256Daead, CHUNK_LEN, Keyring, Payload};

#[derive(Arbitrary, Debug)]
struct Case<'a> {
    is_wrapped_key: bool,
    flip: Option<(u8, u8)>,
    cut: Option<u8>,
    /// Which of an object's three parts are stored, in which order.
    order: Vec<u8>,
    stray_offset: u64,
    message: &'a [u8],
    context: &'a [u8],
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let aad = case.context;
    let old = Keyring::<Aes256Daead>::new(1, &[1; 32].into());
    let ring = Keyring::<Aes256Daead>::new(2, &[2; 32].into()).with_key(1, &[1; 32].into()).unwrap();
    let (cipher, wrapped) = old.new_data_key(aad).unwrap();
    let Ok(record) = old.encrypt(Payload { msg: case.message, aad }) else {
        return assert!(aad.starts_with(b"masked-aead wrapped key\0"));
    };

    let original = if case.is_wrapped_key { wrapped } else { record };
    let mut stored = original.clone();
    if let Some((place, mask)) = case.flip {
        stored[usize::from(place) % original.len()] ^= mask;
    }
    stored.truncate(case.cut.map_or(usize::MAX, usize::from));
    let payload = || Payload { msg: &stored, aad };
    let is_record = stored == original && !case.is_wrapped_key;
    let is_key = stored == original && case.is_wrapped_key;
    assert_eq!(ring.decrypt(payload()).ok().as_deref(), is_record.then_some(case.message));
    assert_eq!(ring.rotate(payload()).is_ok(), is_record);
    assert_eq!(ring.open_data_key(payload()).is_ok(), is_key);
    assert_eq!(ring.rotate_data_key(payload()).is_ok(), is_key);

    let header = cipher.begin_parts(aad).unwrap();
    let sealer = cipher.part_sealer(aad, &header).unwrap();
    let chunk = CHUNK_LEN as u64;
    let parts = [
        sealer.seal_part(0, &[0; CHUNK_LEN]).unwrap(),
        sealer.seal_part(chunk, &[0; CHUNK_LEN]).unwrap(),
        sealer.seal_last_part(2 * chunk, case.message).unwrap(),
    ];
    let order = Vec::from_iter(case.order.iter().take(5).map(|&part| usize::from(part % 3)));
    let object = order.iter().fold(header.to_vec(), |object, &part| [&object[..], &parts[part]].concat());
    assert_eq!(cipher.decrypt(Payload { msg: &object, aad }).is_ok(), order == [0, 1, 2]);
    assert!(
        sealer.seal_last_part(case.stray_offset, case.message).is_err()
            || case.stray_offset.is_multiple_of(chunk)
    );
});
