//! The core, with no I/O.

use crate::support::*;
use chunked::{Aes128Ocb3, CHUNK_LEN, Error, HEADER_LEN, Opener, Sealer};
use std::thread;
use zeroize::ZeroizeOnDrop;

#[test]
fn sealing_in_place_gives_the_records_bytes_and_ends_with_a_short_chunk() {
    let mut sealer = cipher().sealer_with_rng(CONTEXT, &mut { SALT }).unwrap();
    let mut stored = sealer.header().to_vec();
    assert_eq!(sealer.seal_chunk((&mut [0; CHUNK_LEN + 1][..]).into()), Err(Error::TooLong));
    for chunk in pattern(CHUNK_LEN + 5).chunks_mut(CHUNK_LEN) {
        let tag = sealer.seal_chunk(chunk.into()).unwrap();
        stored.extend(chunk.iter().chain(&tag));
    }
    assert!(stored == sealed(CHUNK_LEN + 5));
    assert_eq!(sealer.seal_chunk((&mut [][..]).into()), Err(Error::Finished));
}

#[test]
fn threads_share_an_opener() {
    let message = pattern(3 * CHUNK_LEN + 100);
    let mut sealed = sealed(message.len());
    let opener = &cipher().opener(CONTEXT, &sealed).unwrap();
    thread::scope(|scope| {
        for (index, (chunk, expected)) in
            (0..).zip(sealed[HEADER_LEN..].chunks_mut(STRIDE).zip(message.chunks(CHUNK_LEN)))
        {
            scope.spawn(move || {
                assert_eq!(opener.open_chunk(index + 1, chunk), Err(Error::Altered { index: index + 1 }));
                assert!(opener.open_chunk(index, chunk).unwrap() == expected);
            });
        }
    });
}

#[test]
fn a_fetched_range_opens_to_that_slice() {
    for len in EDGES {
        let message = pattern(len);
        let sealed = sealed(len);
        let opener = cipher().opener(CONTEXT, &sealed[..HEADER_LEN]).unwrap();
        for start in EDGES.into_iter().filter(|&start| start <= len) {
            for end in EDGES.map(|end| end as u64).into_iter().chain([u64::MAX]) {
                let needed = Cipher::sealed_range(start as u64..end).unwrap();
                let mut fetched =
                    sealed[needed.start as usize..needed.end.min(sealed.len() as u64) as usize].to_vec();
                let expected = &message[start..end.clamp(start as u64, len as u64) as usize];
                assert!(opener.open_range(start as u64..end, &mut fetched).unwrap() == expected);
            }
        }
    }
}

#[test]
fn a_range_needs_only_its_own_chunks() {
    assert_eq!(Cipher::sealed_range(0..16_384), Ok(56..16_473));
    assert_eq!(Cipher::sealed_range(0..16_383), Ok(56..16_456));
    assert_eq!(Cipher::sealed_range(16_383..16_385), Ok(56..32_856));
    assert_eq!(Cipher::sealed_range(16_384..16_384), Ok(16_456..32_856));
    assert_eq!(chunked::ChunkedOpp6::sealed_range(16_384..16_385), Ok(16_472..32_888));
}

#[test]
fn salts_are_fresh_and_a_failing_generator_is_an_error() {
    let [first, second] = [(); 2].map(|()| cipher().encrypt(&[][..]).unwrap());
    assert_ne!(first[..24], second[..24]);
    assert_eq!(cipher().encrypt_with_rng(&[][..], &mut Salt(&[])), Err(Error::NoRandomness));
    let writer = cipher().writer_with_rng(CONTEXT, Vec::new(), &mut Salt(&[]));
    assert_eq!(cause(writer.unwrap_err()), Error::NoRandomness);
}

#[test]
fn keys_can_be_shared_and_show_nothing() {
    fn shown<T: Send + Sync + ZeroizeOnDrop + std::fmt::Debug + 'static>(value: T) -> String {
        format!("{value:?}")
    }
    assert_eq!(shown(cipher().clone()), r#"Chunked { suite: "AEAD_AES_128_OCB_TAGLEN128", .. }"#);
    assert_eq!(shown::<Sealer<Aes128Ocb3>>(cipher().sealer(CONTEXT).unwrap()), "Sealer { .. }");
    assert_eq!(shown::<Opener<Aes128Ocb3>>(cipher().opener(CONTEXT, &sealed(0)).unwrap()), "Opener { .. }");
}
