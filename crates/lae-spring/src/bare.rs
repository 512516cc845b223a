//! SPRING without a mode.

use crate::{
    blocks::nonce_block,
    expansion::{Expanded, Source, constructors},
    spring::{CounterKey, KEY_LEN},
};
use mode::{Dit, Secret, SecretKey, one_call};

/// The blocks that are converted at a time.
const BATCH: usize = 64;

/// SPRING-CRT: 128 bits in, and 127 bits out, followed by a zero bit. Its key must not also serve one of the modes.
///
/// ```
/// use lae_spring::{KeyInit, hazmat::Spring};
///
/// let spring = Spring::new(&[7; 32].into());
/// let mut outputs = [[0; 16]; 3];
/// spring.evaluate_counter(&[0; 12], 0, &mut outputs)?;
/// // gray(2) = 3
/// assert_eq!(outputs[2], spring.evaluate(&3u128.to_be_bytes()));
/// # Ok::<(), lae_spring::Error>(())
/// ```
pub struct Spring(SecretKey<CounterKey>);

impl Expanded for CounterKey {
    const LABEL: &[u8; 4] = b"SPRG";
    const LEN: usize = KEY_LEN;
    const BLANK: Self = Self::BLANK;

    fn fill(&mut self, source: &mut Source<'_>) {
        Self::fill(self, source);
    }
}

constructors!(impl[] Spring, CounterKey, Self(SecretKey::new(CounterKey::BLANK)), |this| this.0);
mode::opaque!(impl[] Spring, named "Spring");

impl Spring {
    /// The output for one input, which may be secret.
    pub fn evaluate(&self, input: &[u8; 16]) -> [u8; 16] {
        let _dit = Dit::set();
        self.0.key.evaluate(u128::from_be_bytes(*input)).to_be_bytes()
    }

    /// Replaces each input, which may be secret, with its output. That is faster than one by one.
    pub fn evaluate_each(&self, blocks: &mut [[u8; 16]]) {
        let _dit = Dit::set();
        let mut integers = Secret::new([0; BATCH]);
        for batch in blocks.chunks_mut(BATCH) {
            let integers = &mut integers[..batch.len()];
            integers
                .iter_mut()
                .zip(&*batch)
                .for_each(|(integer, block)| *integer = u128::from_be_bytes(*block));
            self.0.key.evaluate_each(integers);
            batch.iter_mut().zip(integers).for_each(|(block, integer)| *block = integer.to_be_bytes());
        }
    }

    /// The outputs for `prefix` ‖ be32(gray(i)), from the public i = `first` on. That is several times faster again.
    ///
    /// # Errors
    /// i would reach 2^32. Nothing is written.
    pub fn evaluate_counter(
        &self,
        prefix: &[u8; 12],
        first: u32,
        outputs: &mut [[u8; 16]],
    ) -> aead::Result<()> {
        let _dit = Dit::set();
        one_call::advance(first.into(), outputs.len(), 1 << 32)?;
        self.0.evaluate(&Secret::new(self.0.prefix(nonce_block(prefix))), first.into(), outputs);
        outputs.iter_mut().for_each(|output| output.reverse());
        Ok(())
    }
}
