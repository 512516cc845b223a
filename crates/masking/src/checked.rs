//! The proof that a user's own field or LFSR is fit for masking.

use core::marker::PhantomData;

/// Proof that the field or LFSR `T` is safe to use.
///
/// ```
/// use masking::hazmat::{Checked, FieldError, Tap, Tower};
/// use masking::{Feedback, Lfsr};
///
/// // x^128 + x^29 + x^27 + x^2 + 1
/// assert!(Checked::<Tower<1, 1, { 1 << 29 | 1 << 27 | 1 << 2 }>>::new().is_ok());
/// // x^128 + x + 1
/// assert_eq!(Checked::<Tower<1, 1, 0b10>>::new().err(), Some(FieldError::NotPrimitive));
///
/// struct Mine;
/// impl Feedback for Mine {
///     const TAPS: &[Tap] = &[Tap::Rotl(0, 3), Tap::Shr(3, 5)];
/// }
/// assert!(Checked::<Lfsr<u64, 4, Mine>>::new().is_ok());
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Checked<T>(PhantomData<T>);

impl<T: Checkable> Checked<T> {
    /// Makes the check. It takes discrete logarithms, and up to a second, so do it once and keep the proof.
    ///
    /// # Errors
    /// The first condition that fails.
    pub fn new() -> Result<Self, T::Error> {
        T::check().map(|()| Self(PhantomData))
    }
}

/// A field or an LFSR. Sealed.
pub trait Checkable: Check {}

impl<T: Check> Checkable for T {}

/// No other crate can name this trait, which seals [`Checkable`].
pub trait Check {
    /// Why it is refused.
    type Error;

    fn check() -> Result<(), Self::Error>;
}
