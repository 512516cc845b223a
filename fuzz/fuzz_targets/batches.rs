//! A batch of any mix of lengths, with forged packets among good ones, equals single calls.

#![no_main]

use arbitrary::Arbitrary;
use fuzzing::{AEADS, Choice, Data, Seed, Subject};
use testkit::catalog::{Buf, Cipher, Parts, Way};

/// More than two groups.
const MOST_PACKETS: usize = 70;

#[derive(Arbitrary, Debug)]
struct Case {
    choice: Choice,
    packets: Vec<Shape>,
}

#[derive(Arbitrary, Debug)]
struct Shape {
    nonce: Seed,
    header: Data,
    message: Data,
    is_in_place: bool,
    /// The byte of the ciphertext and tag that is changed on the way.
    forged: Option<u16>,
}

/// A packet that owns its bytes.
struct Packet {
    nonce: Vec<u8>,
    header: Vec<u8>,
    input: Vec<u8>,
    output: Vec<u8>,
    tag: Vec<u8>,
    is_in_place: bool,
}

impl Packet {
    fn new(subject: &Subject<dyn Cipher>, shape: &Shape) -> Self {
        Self {
            nonce: shape.nonce.stretch(subject.entry.nonce_len),
            header: subject.header(&shape.header),
            input: subject.bytes(&shape.message),
            output: Vec::new(),
            tag: vec![0; subject.entry.instance.tag_len],
            is_in_place: shape.is_in_place,
        }
    }

    /// Ready for a call, with a fresh output.
    fn parts(&mut self) -> Parts<'_> {
        let buffer = if self.is_in_place {
            self.output = self.input.clone();
            self.output.as_mut_slice().into()
        } else {
            self.output = vec![0xa5; self.input.len()];
            Buf::new(&self.input, &mut self.output).unwrap()
        };
        Parts { nonce: &self.nonce, header: &self.header, buffer, tag: &mut self.tag }
    }
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    // LAE's batch is the loop itself, and slow.
    let subject = case.choice.among(&AEADS, |entry| !entry.instance.scheme.starts_with("lae"));
    let cipher = subject.cipher();
    let label = &subject.label;
    let shapes = &case.packets[..case.packets.len().min(MOST_PACKETS)];
    let mut packets = Vec::from_iter(shapes.iter().map(|shape| Packet::new(&subject, shape)));

    cipher.seal_batch(&mut Vec::from_iter(packets.iter_mut().map(Packet::parts))).expect(label);

    let mut expected = Vec::new();
    for (packet, shape) in packets.iter_mut().zip(shapes) {
        let mut sealed = (packet.output.clone(), packet.tag.clone());
        let Parts { nonce, header, buffer, tag } = packet.parts();
        cipher.seal(nonce, Way::OneCall(header), buffer, tag).expect(label);
        assert_eq!((&packet.output, &packet.tag), (&sealed.0, &sealed.1), "{label}");

        if let Some(index) = shape.forged {
            let index = usize::from(index) % (sealed.0.len() + sealed.1.len());
            *sealed.0.iter_mut().chain(&mut sealed.1).nth(index).unwrap() ^= 1;
        }
        let (ciphertext, tag) = sealed;
        expected.push(if shape.forged.is_some() { ciphertext.clone() } else { packet.input.clone() });
        packet.input = ciphertext;
        packet.tag = tag;
    }

    let mut verdicts = vec![Ok(()); packets.len()];
    let overall =
        cipher.open_batch(&mut Vec::from_iter(packets.iter_mut().map(Packet::parts)), &mut verdicts);
    assert_eq!(overall.is_err(), shapes.iter().any(|shape| shape.forged.is_some()), "{label}");
    for index in 0..packets.len() {
        assert_eq!(verdicts[index].is_err(), shapes[index].forged.is_some(), "{label}");
        assert_eq!(packets[index].output, expected[index], "{label}");
    }
});
