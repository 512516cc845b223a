//! The public types.

use crate::{
    cbc::CbcMac,
    expansion::{Expanded, Source, constructors},
    lae1, lae2, lae3,
    limits::MAX_HEADER,
};
use aead::{
    AeadCore, Nonce, TagPosition,
    consts::{U12, U15},
};
use core::marker::PhantomData;
use mode::{Mac, SecretKey, one_call, staged::AssociatedData};

mode::sizes! {
    /// The tag sizes: 12 to 15 bytes. Sealed.
    pub trait TagSizes, "the tag size must be 12 to 15 bytes": U12 U13 U14 U15
}

macro_rules! cipher {
    ($(#[$doc:meta])* $name:ident, $alias:ident, $mode:ty) => {
        $(#[$doc])*
        pub struct $name<TagSize: TagSizes>(SecretKey<$mode>, PhantomData<fn() -> TagSize>);

        #[doc = concat!("[`", stringify!($name), "`] with a 15-byte tag. The key has 32 bytes and the nonce 12.")]
        /// **A nonce must never repeat**; with random ones, a key may seal 2^32 messages. The [crate's page](crate) has
        /// an example.
        pub type $alias = $name<U15>;

        impl<T: TagSizes> AeadCore for $name<T> {
            type NonceSize = U12;
            type TagSize = T;
            const TAG_POSITION: TagPosition = TagPosition::Postfix;
        }

        impl<T: TagSizes> $name<T> {
            /// Begins one message whose associated data will come in pieces. LAE needs its length first.
            ///
            /// # Errors
            /// That is over 2^30 bytes.
            pub fn start_with_length(&self, nonce: &Nonce<Self>, len: u64) -> aead::Result<AssociatedData<'_, Self>> {
                Ok(AssociatedData::new(&*self.0, nonce, Some(one_call::advance(len, 0, MAX_HEADER)?)))
            }
        }

        constructors!(impl[T: TagSizes] $name<T>, $mode, Self(SecretKey::new(<$mode>::BLANK), PhantomData), |this| this.0);
        mode::aead_traits!(impl[T: TagSizes] $name<T> as $mode);
        mode::opaque!(impl[T: TagSizes] $name<T>, named stringify!($alias));
    };
}

cipher! {
    /// Counter mode and a CBC-MAC. A nonce must never repeat.
    Lae1With, Lae1, lae1::Lae1
}
cipher! {
    /// Counter mode and a polynomial hash: the fastest of the three. A repeated nonce gives away the hash key.
    Lae2With, Lae2, lae2::Lae2
}
cipher! {
    /// Feistel pairs in one pass, under one SPRING key. A nonce must never repeat.
    Lae3With, Lae3, lae3::Lae3
}

/// [`Lae1`]'s tag as a MAC, for up to 2^35 bytes: a key of 32 bytes, a tag of 15, and no nonce.
/// It needs a key of its own.
///
/// ```
/// use lae_spring::{KeyInit, Lae1Mac, Mac};
///
/// let mut mac = Lae1Mac::new(&[7; 32].into());
/// mac.update(b"a message");
/// let tag = mac.finalize_reset().into_bytes();
/// mac.update(b"a message");
/// assert!(mac.verify_reset(&tag).is_ok());
/// ```
///
/// Prefer these methods to those that take `self`. Each move leaves a copy of the large key on the stack.
pub struct Lae1Mac(SecretKey<Mac<CbcMac>>);

constructors!(impl[] Lae1Mac, CbcMac, Self(SecretKey::new(Mac::new(CbcMac::BLANK))), |this| this.0.mode_mut());
mode::mac_traits!(impl[] Lae1Mac, output U15);
mode::opaque!(impl[] Lae1Mac, named "Lae1Mac");
