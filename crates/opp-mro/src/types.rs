//! The public types.

use crate::{key::Key, mro, opp, sponge};
use aead::{
    AeadCore, KeyInit, KeySizeUser, TagPosition,
    consts::{U16, U32},
};
use mode::{Mac, Secret};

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

macro_rules! keyed {
    ($(#[$doc:meta])* $name:ident, $four:ident, $six:ident, $inner:ty, $mode:ty) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name<const ROUNDS: usize>(Secret<$inner>)
        where
            Rounds<ROUNDS>: RoundCount;

        #[doc = concat!("[`", stringify!($name), "`] with four rounds.")]
        pub type $four = $name<4>;
        #[doc = concat!("[`", stringify!($name), "`] with six rounds.")]
        pub type $six = $name<6>;

        impl<const ROUNDS: usize> KeySizeUser for $name<ROUNDS>
        where
            Rounds<ROUNDS>: RoundCount,
        {
            type KeySize = U32;
        }

        impl<const ROUNDS: usize> KeyInit for $name<ROUNDS>
        where
            Rounds<ROUNDS>: RoundCount,
        {
            fn new(key: &aead::Key<Self>) -> Self {
                Self(Secret::new(<$inner>::from(<$mode>::from(Key::new(&key.0, ROUNDS)))))
            }
        }

        mode::opaque!(impl[const ROUNDS: usize] $name<ROUNDS>, named stringify!($name); where Rounds<ROUNDS>: RoundCount);
    };
}

macro_rules! cipher {
    ($(#[$doc:meta])* $name:ident, $four:ident, $six:ident, $mode:ty) => {
        keyed!($(#[$doc])* $name, $four, $six, $mode, $mode);

        impl<const ROUNDS: usize> AeadCore for $name<ROUNDS>
        where
            Rounds<ROUNDS>: RoundCount,
        {
            type NonceSize = U16;
            type TagSize = U32;
            const TAG_POSITION: TagPosition = TagPosition::Postfix;
        }

        mode::aead_traits!(impl[const ROUNDS: usize] $name<ROUNDS> as $mode where Rounds<ROUNDS>: RoundCount);
        mode::start_in_pieces!(impl[const ROUNDS: usize] $name<ROUNDS> where Rounds<ROUNDS>: RoundCount);
    };
}

macro_rules! mac {
    ($(#[$doc:meta])* $name:ident, $four:ident, $six:ident, $mode:ty) => {
        keyed!($(#[$doc])* $name, $four, $six, Mac<$mode>, $mode);
        mode::mac_traits!(impl[const ROUNDS: usize] $name<ROUNDS>, output U32 where Rounds<ROUNDS>: RoundCount);
    };
}

cipher! {
    /// Offset Public Permutation: one parallel pass. A nonce must never repeat.
    Opp, Opp4, Opp6, opp::Opp
}
cipher! {
    /// Misuse-Resistant Offset: two parallel passes. A repeated nonce shows only whether two inputs were equal.
    Mro, Mro4, Mro6, mro::Mro
}
cipher! {
    /// Misuse-Resistant Sponge: two serial passes. A repeated nonce shows only whether two inputs were equal.
    Mrs, Mrs4, Mrs6, sponge::Mrs
}
cipher! {
    /// [`Mrs`]'s tag with [`Mro`]'s encryption. A repeated nonce shows only whether two inputs were equal.
    Mrso, Mrso4, Mrso6, sponge::Mrso
}
mac! {
    /// [`Mro`]'s tag as a MAC, for up to 2^50 bytes. It needs a key of its own.
    MroMac, Mro4Mac, Mro6Mac, mro::Mro
}
mac! {
    /// [`Mrs`]'s tag as a MAC, for up to 2^50 bytes. It needs a key of its own.
    MrsMac, Mrs4Mac, Mrs6Mac, sponge::Mrs
}

#[cfg(feature = "hazmat")]
impl<const ROUNDS: usize> Opp<ROUNDS>
where
    Rounds<ROUNDS>: RoundCount,
{
    /// The unit of random reads.
    pub const BLOCK_LEN: usize = crate::block::BLOCK_LEN;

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
impl<const ROUNDS: usize> mode::unverified::Unverified for Opp<ROUNDS> where Rounds<ROUNDS>: RoundCount {}
