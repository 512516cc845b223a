//! Any split of a header or a message into pieces equals one call.

#![no_main]

use arbitrary::Arbitrary;
use fuzzing::{AEADS, Choice, Data, Length, MACS, cut};
use testkit::catalog::Way;
use testkit::reference::Sealed;

#[derive(Arbitrary, Debug)]
struct Case {
    choice: Choice,
    /// A MAC has none.
    header: Option<(Data, Vec<Length>)>,
    message: Data,
    cuts: Vec<Length>,
}

libfuzzer_sys::fuzz_target!(|case: Case| match &case.header {
    Some((header, header_cuts)) => aead(&case, header, header_cuts),
    None => mac(&case),
});

fn aead(case: &Case, header: &Data, header_cuts: &[Length]) {
    let subject = case.choice.among(&AEADS, |_| true);
    let (cipher, nonce, label) = (subject.cipher(), &subject.nonce, &subject.label);
    let (header, message) = (subject.header(header), subject.bytes(&case.message));
    let expected = subject.seal(Way::OneCall(&header), &message);
    let header = cut(&header, header_cuts);
    assert_eq!(subject.seal(Way::Pieces(&header), &message), expected, "{label}");

    let Sealed { ct, mut tag } = expected;
    let mut output = vec![0; ct.len() + tag.len()];
    if let Some(result) = cipher.seal_pieces(nonce, &header, &cut(&message, &case.cuts), &mut output) {
        assert_eq!((result, output), (Ok(()), [&ct[..], &tag].concat()), "{label}");
    }

    let (pieces, mut output) = (cut(&ct, &case.cuts), vec![0; ct.len()]);
    if let Some(result) = cipher.open_pieces(nonce, &header, &pieces, &tag, &mut output) {
        assert_eq!((result, &output), (Ok(()), &message), "{label}");
        tag[0] ^= 1;
        cipher.open_pieces(nonce, &header, &pieces, &tag, &mut output).unwrap().expect_err(label);
    }
}

fn mac(case: &Case) {
    let subject = case.choice.among(&MACS, |_| true);
    let message = subject.bytes(&case.message);
    assert_eq!(subject.tag(&cut(&message, &case.cuts)), subject.tag(&[&message]), "{}", subject.label);
}
