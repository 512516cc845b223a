//! Messages that are sealed in parts.

use crate::support::*;
use chunked::{
    Aes256Daead, CHUNK_LEN, Chunked, ChunkedAes256Daead, Error, HEADER_LEN, KeyInit, MisuseResistant, Mro6,
};
use fastrand::Rng;
use std::thread;

const CHUNK: u64 = CHUNK_LEN as u64;

fn any_cuts_give_the_record<S: MisuseResistant<Aead: Sync>>() {
    let cipher = keyed::<S>();
    let rng = &mut Rng::with_seed(1);
    for message in EDGES.into_iter().chain([9 * CHUNK_LEN + 5]).map(pattern) {
        let header = cipher.begin_parts(CONTEXT).unwrap();
        let sealer = &cipher.part_sealer(CONTEXT, &header).unwrap();
        let mut cuts = [(); 3].map(|()| CHUNK_LEN * rng.usize(..=message.len() / CHUNK_LEN));
        cuts.sort();
        let message = &message;
        let parts = thread::scope(|scope| {
            let seal = |start, end| scope.spawn(move || sealer.seal_part(start as u64, &message[start..end]));
            let last = scope.spawn(move || sealer.seal_last_part(cuts[2] as u64, &message[cuts[2]..]));
            [seal(0, cuts[0]), seal(cuts[0], cuts[1]), seal(cuts[1], cuts[2]), last]
                .map(|it| it.join().unwrap().unwrap())
        });
        let record = cipher.encrypt_with_rng(in_context(message), &mut Salt(&header)).unwrap();
        assert!([&header[..], &parts.concat()].concat() == record, "{cuts:?} of {}", message.len());
    }
}

#[test]
fn any_cuts_give_the_bytes_of_a_record() {
    any_cuts_give_the_record::<Aes256Daead>();
    any_cuts_give_the_record::<Mro6>();
}

#[test]
fn a_missing_repeated_or_misplaced_part_is_refused() {
    let cipher = keyed::<Aes256Daead>();
    let header = cipher.begin_parts(CONTEXT).unwrap();
    let sealer = cipher.part_sealer(CONTEXT, &header).unwrap();
    let chunk = [7; CHUNK_LEN];
    let parts =
        [sealer.seal_part(0, &chunk), sealer.seal_part(CHUNK, &chunk), sealer.seal_last_part(2 * CHUNK, &[])];
    let open = |order: &[usize]| {
        let stored = order.iter().flat_map(|&part| parts[part].clone().unwrap());
        cipher.decrypt(in_context(&Vec::from_iter(header.into_iter().chain(stored))))
    };
    assert_eq!(open(&[0, 1, 2]), Ok(vec![7; 2 * CHUNK_LEN]));
    assert_eq!(open(&[0, 1]), Err(Error::Truncated));
    assert_eq!(open(&[0, 2]), Err(Error::Altered { index: 1 }));
    assert_eq!(open(&[1, 0, 2]), Err(Error::Altered { index: 0 }));
    assert_eq!(open(&[0, 0, 1, 2]), Err(Error::Altered { index: 1 }));
    assert_eq!(open(&[0, 1, 2, 2]), Err(Error::Altered { index: 2 }));
}

#[test]
fn bad_input_gets_its_error() {
    let cipher = keyed::<Aes256Daead>();
    let header = cipher.begin_parts(CONTEXT).unwrap();
    assert_ne!(header, cipher.begin_parts(CONTEXT).unwrap());
    assert_eq!(cipher.part_sealer(b"another", &header).unwrap_err(), Error::WrongKeyOrContext);
    assert_eq!(cipher.part_sealer(CONTEXT, &header[..HEADER_LEN - 1]).unwrap_err(), Error::Truncated);
    let other_key = ChunkedAes256Daead::new(&[9; 32].into());
    assert_eq!(other_key.part_sealer(CONTEXT, &header).unwrap_err(), Error::WrongKeyOrContext);
    assert_eq!(keyed::<Mro6>().part_sealer(CONTEXT, &header).unwrap_err(), Error::WrongKeyOrContext);

    let sealer = cipher.part_sealer(CONTEXT, &header).unwrap();
    let chunk = [7; CHUNK_LEN];
    assert_eq!(sealer.seal_part(1, &chunk), Err(Error::Misaligned));
    assert_eq!(sealer.seal_part(0, &chunk[1..]), Err(Error::Misaligned));
    assert_eq!(sealer.seal_last_part(CHUNK - 1, &[]), Err(Error::Misaligned));

    let last_chunk = Chunked::<Aes256Daead>::MAX_MESSAGE_LEN + 1 - CHUNK;
    assert!(sealer.seal_part(last_chunk - CHUNK, &chunk).is_ok());
    assert!(sealer.seal_last_part(last_chunk, &chunk[1..]).is_ok());
    assert_eq!(sealer.seal_part(last_chunk, &chunk), Err(Error::TooLong));
    assert_eq!(sealer.seal_last_part(last_chunk, &chunk), Err(Error::TooLong));
    assert_eq!(sealer.seal_last_part(CHUNK.wrapping_neg(), &chunk), Err(Error::TooLong));
}
