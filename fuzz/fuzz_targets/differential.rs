//! Every back end of every AEAD and MAC gives the reference's bytes.

#![no_main]

use arbitrary::Arbitrary;
use fuzzing::{AEADS, Choice, Data, MACS, Subject};
use testkit::catalog::Way;

#[derive(Arbitrary, Debug)]
enum Case {
    Aead { choice: Choice, header: Data, message: Data },
    VectorOfHeaders { choice: Choice, message: Data, headers: Vec<Data> },
    Mac { choice: Choice, message: Data },
}

libfuzzer_sys::fuzz_target!(|case: Case| match case {
    Case::Aead { choice, header, message } => aead(&choice, &header, &message),
    Case::VectorOfHeaders { choice, message, headers } =>
        vector_of_headers(&choice, &headers, &message.bytes()),
    Case::Mac { choice, message } => mac(&choice, &message),
});

/// Instrumented, SPRING's reference takes seconds for each kilobyte. Beyond a few blocks, LAE's back ends are compared
/// with each other.
fn suits_reference<T: ?Sized>(subject: &Subject<T>, len: usize) -> bool {
    len <= 48 || !subject.is_lae()
}

fn aead(choice: &Choice, header: &Data, message: &Data) {
    let chosen = choice.among(&AEADS, |_| true);
    let header = chosen.header(header);
    let message = &chosen.bytes(message);
    let expected = if suits_reference(&chosen, header.len() + message.len()) {
        chosen.reference().seal(&chosen.nonce, &header, message)
    } else {
        chosen.seal(Way::OneCall(&header), message)
    };
    for subject in chosen.on_every_backend() {
        assert_eq!(subject.seal(Way::OneCall(&header), message), expected, "{}", subject.label);
    }
}

fn vector_of_headers(choice: &Choice, headers: &[Data], message: &[u8]) {
    let chosen = choice.among(&AEADS, |_| true);
    if !chosen.cipher().offers(Way::Headers(&[])) {
        return;
    }
    let headers: Vec<_> = headers.iter().take(40).map(Data::bytes).collect();
    let headers: Vec<_> = headers.iter().map(Vec::as_slice).collect();
    let expected = chosen.reference().seal_with_headers(&chosen.nonce, &headers, message);
    for subject in chosen.on_every_backend() {
        assert_eq!(subject.seal(Way::Headers(&headers), message), expected, "{}", subject.label);
    }
}

fn mac(choice: &Choice, message: &Data) {
    let chosen = choice.among(&MACS, |_| true);
    let message = &chosen.bytes(message);
    let expected = if suits_reference(&chosen, message.len()) {
        chosen.reference().seal(&[], &[], message).tag
    } else {
        chosen.tag(&[message])
    };
    for subject in chosen.on_every_backend() {
        assert_eq!(subject.tag(&[message]), expected, "{}", subject.label);
    }
}
