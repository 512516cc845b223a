//! The public types: thin generic shells around the keys of `keys/`.

use crate::{
    key::{Key, TAG_LEN},
    keys::{MroKey, MrsKey, MrsoKey, OppKey},
};
use aead::{
    AeadCore, KeyInit, KeySizeUser, TagPosition,
    consts::{U16, U32},
};
use core::marker::PhantomData;
use mode::{Mac, SecretKey};

/// A round count as a type, for the bound `Rounds<ROUNDS>: RoundCount`.
#[derive(Clone, Copy, Debug)]
pub struct Rounds<const ROUNDS: usize>;

/// The round counts: 4, the paper's fast instance, and 6, its conservative one. Sealed.
#[diagnostic::on_unimplemented(message = "the round count must be 4 or 6", label = "out of range")]
pub trait RoundCount: sealed::Sealed {}

impl RoundCount for Rounds<4> {}
impl RoundCount for Rounds<6> {}

mod sealed {
    pub trait Sealed {}
    impl<const ROUNDS: usize> Sealed for super::Rounds<ROUNDS> {}
}

mode::sizes! {
    /// [`Opp`]'s tag sizes: 16 to 32 bytes. Sealed.
    pub trait OppTagSizes, "the tag size must be 16 to 32 bytes":
        U16 U17 U18 U19 U20 U21 U22 U23 U24 U25 U26 U27 U28 U29 U30 U31 U32
}

/// Declares a type's aliases for both round counts, and gives it `KeyInit`, `Debug` and `ZeroizeOnDrop`.
macro_rules! keyed {
    (
        $(#[$alias_doc:meta])*
        impl[$($generics:tt)*] $type:ty,
        named $name:ident, $four:ident, $six:ident,
        clears $depth:ident, new |$key:ident| $new:expr
    ) => {
        #[doc = concat!("[`", stringify!($name), "`] with four rounds, and a key of 32 bytes.\n\n")]
        $(#[$alias_doc])*
        pub type $four = $name<4>;
        #[doc = concat!("[`", stringify!($name), "`] with six rounds, and a key of 32 bytes.\n\n")]
        $(#[$alias_doc])*
        pub type $six = $name<6>;

        impl<$($generics)*> KeySizeUser for $type where Rounds<ROUNDS>: RoundCount {
            type KeySize = U32;
        }

        impl<$($generics)*> KeyInit for $type where Rounds<ROUNDS>: RoundCount {
            mode::key_init!(depth: mode::Depth::$depth, |$key| $new);
        }

        mode::opaque!(impl[$($generics)*] $type, named stringify!($name); where Rounds<ROUNDS>: RoundCount);
    };
}

/// Gives a type the AEAD traits.
macro_rules! cipher {
    (impl[$($generics:tt)*] $type:ty as $mode:ty, tag $tag_size:ty) => {
        impl<$($generics)*> AeadCore for $type where Rounds<ROUNDS>: RoundCount {
            type NonceSize = U16;
            type TagSize = $tag_size;
            const TAG_POSITION: TagPosition = TagPosition::Postfix;
        }

        // `AeadInOut`, `Batch` and `Start`. A one-call message goes from there to `Whole`, in `keys/`.
        mode::aead_traits!(impl[$($generics)*] $type as $mode where Rounds<ROUNDS>: RoundCount);
        mode::start_in_pieces!(impl[$($generics)*] $type where Rounds<ROUNDS>: RoundCount);
    };
}

/// Offset Public Permutation: one parallel pass, with a key of 32 bytes and a nonce of 16. **A nonce must never
/// repeat.** The [crate's page](crate) has an example.
///
/// The tag has 16 to 32 bytes, as in `Opp<4, U16>` for packets. Its length goes into every mask, so a shorter tag is
/// not the start of a longer one, and the ciphertext differs too.
#[derive(Clone)]
pub struct Opp<const ROUNDS: usize, TagSize: OppTagSizes = U32>(
    SecretKey<OppKey<Key>>,
    PhantomData<fn() -> TagSize>,
)
where
    Rounds<ROUNDS>: RoundCount;

keyed! {
    /// The nonce has 16 bytes and the tag 32. **A nonce must never repeat**; with random ones, a key may seal 2^48
    /// messages. The [crate's page](crate) has an example.
    impl[const ROUNDS: usize, T: OppTagSizes] Opp<ROUNDS, T>,
    named Opp, Opp4, Opp6,
    clears Least, new |key| Self(SecretKey::new(Key::new(&key.0, ROUNDS, T::USIZE).into()), PhantomData)
}
cipher!(impl[const ROUNDS: usize, T: OppTagSizes] Opp<ROUNDS, T> as OppKey<Key>, tag T);

/// Declares a scheme whose tag is also its IV, and so always has 32 bytes.
macro_rules! two_pass_cipher {
    ($(#[$doc:meta])* $name:ident, $four:ident, $six:ident, $mode:ty) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name<const ROUNDS: usize>(SecretKey<$mode>)
        where
            Rounds<ROUNDS>: RoundCount;

        keyed! {
            /// The nonce has 16 bytes and the tag 32. A nonce may repeat, which shows only whether two inputs were
            /// equal. The [crate's page](crate) has an example.
            impl[const ROUNDS: usize] $name<ROUNDS>,
            named $name, $four, $six,
            clears Least, new |key| Self(SecretKey::new(Key::new(&key.0, ROUNDS, TAG_LEN).into()))
        }
        cipher!(impl[const ROUNDS: usize] $name<ROUNDS> as $mode, tag U32);
    };
}

two_pass_cipher! {
    /// Misuse-Resistant Offset: two parallel passes. A repeated nonce shows only whether two inputs were equal.
    Mro, Mro4, Mro6, MroKey<Key>
}
two_pass_cipher! {
    /// Misuse-Resistant Sponge: two serial passes. A repeated nonce shows only whether two inputs were equal.
    Mrs, Mrs4, Mrs6, MrsKey<Key>
}
two_pass_cipher! {
    /// [`Mrs`]'s tag with [`Mro`]'s encryption. A repeated nonce shows only whether two inputs were equal.
    Mrso, Mrso4, Mrso6, MrsoKey<Key>
}

macro_rules! mac {
    ($(#[$doc:meta])* $name:ident, $four:ident, $six:ident, $mode:ty) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name<const ROUNDS: usize>(SecretKey<Mac<$mode>>)
        where
            Rounds<ROUNDS>: RoundCount;

        keyed! {
            /// The tag has 32 bytes, and there is no nonce. It needs a key of its own. The [crate's page](crate) has an
            /// example.
            impl[const ROUNDS: usize] $name<ROUNDS>,
            named $name, $four, $six,
            clears Shallow, new |key| Self(SecretKey::new(Mac::new(Key::new(&key.0, ROUNDS, TAG_LEN).into())))
        }
        mode::mac_traits!(impl[const ROUNDS: usize] $name<ROUNDS>, output U32 where Rounds<ROUNDS>: RoundCount);
    };
}

mac! {
    /// [`Mro`]'s tag as a MAC, for up to 2^50 bytes. It needs a key of its own.
    MroMac, Mro4Mac, Mro6Mac, MroKey<Key>
}
mac! {
    /// [`Mrs`]'s tag as a MAC, for up to 2^50 bytes. It needs a key of its own.
    MrsMac, Mrs4Mac, Mrs6Mac, MrsKey<Key>
}

#[cfg(feature = "hazmat")]
impl<const ROUNDS: usize, T: OppTagSizes> Opp<ROUNDS, T>
where
    Rounds<ROUNDS>: RoundCount,
{
    /// The unit of random reads.
    pub const BLOCK_LEN: usize = crate::blake2b::BLOCK_LEN;

    /// Unverified random reads of one message, whose `message_len` excludes the tag. Behind `hazmat`.
    ///
    /// # Errors
    /// The message is too long.
    pub fn reader(
        &self,
        nonce: &aead::Nonce<Self>,
        message_len: u64,
    ) -> aead::Result<mode::Reader<'_, Self>> {
        mode::Reader::new(mode::staged::Start::start(self, nonce, &[])?, message_len)
    }
}

#[cfg(feature = "hazmat")]
impl<const ROUNDS: usize, T: OppTagSizes> mode::unverified::Unverified for Opp<ROUNDS, T> where
    Rounds<ROUNDS>: RoundCount
{
}
