//! Ranges of a ciphertext in any order: with gaps, repeats, bad offsets and damage, against a map of what has come.

#![no_main]

use arbitrary::Arbitrary;
use fuzzing::{Data, Length, Seed};
use masked_aead::gocb::{
    AeadInOut, Aes128Gocb1, Aes128Ocb3, Aes256Gocb2, KeyInit, KeySizeUser, hazmat::RangeError,
};
use testkit::catalog::Tier;

const BLOCK_LEN: usize = 16;
/// As `Reassembler` documents it.
const MAX_RUNS: usize = 256;

#[derive(Arbitrary, Debug)]
struct Case {
    scheme: Scheme,
    tier: u8,
    key: Seed,
    nonce: [u8; 12],
    header: Data,
    message: Data,
    /// Doubles the message, so that it can have more gaps than the reassembler tracks.
    is_long: bool,
    damaged_byte: Option<u16>,
    fills_gaps: bool,
    deliveries: Vec<Delivery>,
}

#[derive(Arbitrary, Debug)]
enum Scheme {
    Ocb3,
    Gocb1,
    Gocb2,
}

#[derive(Arbitrary, Debug)]
enum Delivery {
    Blocks { first: u16, count: u8 },
    EveryOtherBlock { first: u8, count: u16 },
    Any { offset: u64, len: Length },
}

impl Delivery {
    /// Offsets and lengths.
    fn ranges(&self, message_len: usize) -> Vec<(u64, usize)> {
        let block_count = message_len.div_ceil(BLOCK_LEN);
        let blocks = |first: usize, count: usize| {
            let start = first * BLOCK_LEN;
            (start as u64, (count * BLOCK_LEN).min(message_len.saturating_sub(start)))
        };
        match *self {
            Self::Blocks { first, count } => {
                vec![blocks(usize::from(first) % (block_count + 1), count.into())]
            }
            Self::EveryOtherBlock { first, count } => (first.into()..block_count)
                .step_by(2)
                .take(count.into())
                .map(|first| blocks(first, 1))
                .collect(),
            Self::Any { offset, len } => vec![(offset, len.get())],
        }
    }
}

/// Which blocks have come, the tail being one.
struct Model {
    has_come: Vec<bool>,
    message_len: usize,
}

impl Model {
    fn deliver(&mut self, offset: u64, len: usize) -> Result<(), RangeError> {
        let start = usize::try_from(offset).or(Err(RangeError::Misplaced))?;
        let end =
            start.checked_add(len).filter(|&end| end <= self.message_len).ok_or(RangeError::Misplaced)?;
        if start % BLOCK_LEN != 0 || (end % BLOCK_LEN != 0 && end != self.message_len) {
            return Err(RangeError::Misplaced);
        }
        let blocks = start / BLOCK_LEN..end.div_ceil(BLOCK_LEN);
        if self.has_come[blocks.clone()].contains(&true) {
            return Err(RangeError::Repeated);
        }
        self.has_come[blocks.clone()].fill(true);
        if self.has_come.split(|has_come| !has_come).filter(|run| !run.is_empty()).count() > MAX_RUNS {
            self.has_come[blocks].fill(false);
            return Err(RangeError::TooManyRuns);
        }
        Ok(())
    }

    /// The first missing range.
    fn gap(&self) -> Option<(u64, usize)> {
        let first = self.has_come.iter().position(|has_come| !has_come)?;
        let count = self.has_come[first..].iter().take_while(|has_come| !**has_come).count();
        Some(((first * BLOCK_LEN) as u64, (count * BLOCK_LEN).min(self.message_len - first * BLOCK_LEN)))
    }
}

/// A macro, because the bounds that a generic function would need are private to `gocb`.
macro_rules! check {
    ($type:ty, $case:ident) => {{
        let tier = Tier::ALL[usize::from($case.tier) % Tier::ALL.len()];
        let cipher = tier.limit(|| <$type>::new_from_slice(&$case.key.stretch(<$type>::key_size())).unwrap());
        let (nonce, header) = ($case.nonce.into(), $case.header.bytes());
        let message = $case.message.bytes().repeat(1 + usize::from($case.is_long));
        let mut ct = message.clone();
        let tag = cipher.encrypt_inout_detached(&nonce, &header, ct.as_mut_slice().into()).unwrap();
        let damage = $case.damaged_byte.and_then(|index| usize::from(index).checked_rem(ct.len()));
        damage.inspect(|&index| ct[index] ^= 1);

        let mut reassembler = cipher.reassembler(&nonce, &header, ct.len() as u64).unwrap();
        let is_complete = $case.deliver_all(&ct, damage.is_none().then_some(&message), |offset, buffer| {
            reassembler.decrypt_unverified(offset, buffer)
        });
        assert_eq!(reassembler.is_complete(), is_complete);
        assert_eq!(reassembler.finish(&tag).is_ok(), is_complete && damage.is_none());
    }};
}

impl Case {
    /// Returns whether all of `ct` has come. `message` is what it decrypts to, if that is known.
    fn deliver_all(
        &self,
        ct: &[u8],
        message: Option<&[u8]>,
        mut decrypt: impl FnMut(u64, &mut [u8]) -> Result<(), RangeError>,
    ) -> bool {
        let mut model = Model { has_come: vec![false; ct.len().div_ceil(BLOCK_LEN)], message_len: ct.len() };
        let mut ranges = self.deliveries.iter().take(64).flat_map(|delivery| delivery.ranges(ct.len()));
        while let Some((offset, len)) = ranges.next().or_else(|| model.gap().filter(|_| self.fills_gaps)) {
            let part_of =
                |whole: &[u8]| Some(whole.get(usize::try_from(offset).ok()?..)?.get(..len)?.to_vec());
            let input = part_of(ct).unwrap_or_else(|| vec![0; len]);
            let mut buffer = input.clone();
            let result = decrypt(offset, &mut buffer);
            assert_eq!(result, model.deliver(offset, len), "{len} bytes at {offset}");
            let expected = if result.is_ok() { message.and_then(part_of) } else { Some(input) };
            assert!(expected.is_none_or(|expected| buffer == expected), "{len} bytes at {offset}");
        }
        model.gap().is_none()
    }
}

libfuzzer_sys::fuzz_target!(|case: Case| match case.scheme {
    Scheme::Ocb3 => check!(Aes128Ocb3, case),
    Scheme::Gocb1 => check!(Aes128Gocb1, case),
    Scheme::Gocb2 => check!(Aes256Gocb2, case),
});
