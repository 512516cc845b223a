//! What the fuzz targets share: a choice from the catalog, and inputs of any length.

pub mod decrypt;
mod subject;

use arbitrary::{Arbitrary, Unstructured};

pub use subject::{AEADS, Choice, MACS, Subject};

/// Up to 32 bytes of the fuzzer's, stretched to any length.
#[derive(Debug)]
pub struct Seed(Vec<u8>);

impl<'a> Arbitrary<'a> for Seed {
    fn arbitrary(input: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        let len = input.int_in_range(0..=32)?.min(input.len());
        Ok(Self(input.bytes(len)?.to_vec()))
    }
}

impl Seed {
    /// A pattern follows the seed, since equal blocks would cancel in a checksum and hide a fault. The allocation is
    /// exact, so that AddressSanitizer sees a step past its end.
    pub fn stretch(&self, len: usize) -> Vec<u8> {
        let mut bytes = testkit::reference::pattern(len, 0);
        bytes.iter_mut().zip(&self.0).for_each(|(byte, chosen)| *byte = *chosen);
        bytes
    }
}

/// A length, up to one that wraps OPP's buffer of masks. The fuzzer would take long to grow an input that far.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Length {
    Short(u8),
    Any(u16),
    Blocks(u8),
    /// LAE's blocks have 127 bytes, or 127 bits.
    OddBlocks(u8),
    Long(u16),
}

impl Length {
    pub fn get(self) -> usize {
        match self {
            Self::Short(len) => len.into(),
            Self::Any(len) => usize::from(len) % 5200,
            Self::Long(len) => usize::from(len) % 20_000,
            Self::Blocks(count) => 16 * usize::from(count),
            Self::OddBlocks(count) => 127 * usize::from(count % 40),
        }
    }
}

/// A message, a ciphertext or a header.
#[derive(Arbitrary, Debug)]
pub struct Data(Length, Seed);

impl Data {
    pub fn bytes(&self) -> Vec<u8> {
        self.1.stretch(self.0.get())
    }
}

/// Cuts off pieces of these lengths, and ends with the rest.
pub fn cut<'a>(mut bytes: &'a [u8], lengths: &[Length]) -> Vec<&'a [u8]> {
    let mut pieces: Vec<_> =
        lengths.iter().map(|len| bytes.split_off(..len.get().min(bytes.len())).unwrap()).collect();
    pieces.push(bytes);
    pieces
}
