//! Macros that give a scheme's public type the RustCrypto traits.

/// Implements `AeadInOut`, `Batch` and `Start` for a tuple struct whose first field is a `SecretKey` of the mode.
#[macro_export]
macro_rules! aead_traits {
    (impl[$($generics:tt)*] $scheme:ty as $mode:ty $(where $($bounds:tt)*)?) => {
        impl<$($generics)*> $crate::aead::AeadInOut for $scheme $(where $($bounds)*)? {
            #[inline]
            fn encrypt_inout_detached(
                &self,
                nonce: &$crate::aead::Nonce<Self>,
                associated_data: &[u8],
                buffer: $crate::aead::inout::InOutBuf<'_, '_, u8>,
            ) -> $crate::aead::Result<$crate::aead::Tag<Self>> {
                $crate::one_call::seal::<$mode, _>(nonce, associated_data, buffer, |job| {
                    $crate::Whole::seal_whole(&*self.0, job)
                })
            }

            #[inline]
            fn decrypt_inout_detached(
                &self,
                nonce: &$crate::aead::Nonce<Self>,
                associated_data: &[u8],
                buffer: $crate::aead::inout::InOutBuf<'_, '_, u8>,
                tag: &$crate::aead::Tag<Self>,
            ) -> $crate::aead::Result<()> {
                let job = &mut $crate::Job { nonce, header: associated_data, buffer, received_tag: tag };
                $crate::verdict::open_whole::<_, Self::TagSize>(&*self.0, job)
            }

            fn encrypt_in_place(
                &self,
                nonce: &$crate::aead::Nonce<Self>,
                associated_data: &[u8],
                buffer: &mut dyn $crate::aead::Buffer,
            ) -> $crate::aead::Result<()> {
                $crate::one_call::seal_and_append(self, nonce, associated_data, buffer)
            }
        }

        impl<$($generics)*> $crate::Sealed for $scheme $(where $($bounds)*)? {}

        impl<$($generics)*> $crate::batch::Batch for $scheme $(where $($bounds)*)? {
            #[inline]
            fn encrypt_batch(&self, packets: &mut [$crate::batch::Packet<'_, Self>]) -> $crate::aead::Result<()> {
                $crate::groups::encrypt(&*self.0, packets)
            }

            #[inline]
            fn decrypt_batch(
                &self,
                packets: &mut [$crate::batch::Packet<'_, Self>],
                verdicts: &mut [$crate::aead::Result<()>],
            ) -> $crate::aead::Result<()> {
                $crate::groups::decrypt(&*self.0, packets, verdicts)
            }

            #[inline]
            fn seal_jobs<'a>(
                &self,
                jobs: impl ExactSizeIterator<Item = ($crate::Job<'a>, &'a mut $crate::aead::Tag<Self>)>,
            ) -> $crate::aead::Result<()> {
                $crate::groups::seal(&*self.0, jobs)
            }

            #[inline]
            fn open_jobs<'a>(
                &self,
                jobs: impl ExactSizeIterator<Item = $crate::Job<'a>>,
                verdicts: &mut [$crate::aead::Result<()>],
            ) -> $crate::aead::Result<()> {
                $crate::groups::open::<_, Self::TagSize>(&*self.0, jobs, verdicts)
            }
        }

        impl<$($generics)*> $crate::staged::Start for $scheme $(where $($bounds)*)? {
            type Mode = $mode;

            #[inline]
            fn start<'a>(
                &'a self,
                nonce: &$crate::aead::Nonce<Self>,
                associated_data: &'a [u8],
            ) -> $crate::aead::Result<$crate::staged::Message<'a, Self>> {
                $crate::one_call::check_lengths::<$mode>(associated_data.len(), 0)?;
                let _dit = $crate::Dit::set();
                Ok($crate::staged::Message::new(&*self.0, $crate::Begin::start(&*self.0, nonce, associated_data)))
            }

            fn start_with_pieces<'a>(
                &'a self,
                nonce: &$crate::aead::Nonce<Self>,
                pieces: &'a [&'a [u8]],
            ) -> $crate::aead::Result<$crate::staged::Message<'a, Self>> {
                let len = $crate::one_call::check_pieces::<$mode>(pieces)?;
                let _dit = $crate::Dit::set();
                let state = $crate::Begin::start_with_pieces(&*self.0, nonce, pieces, len);
                Ok($crate::staged::Message::new(&*self.0, state))
            }
        }
    };
}

/// Implements `StartInPieces` for such a struct.
#[macro_export]
macro_rules! start_in_pieces {
    (impl[$($generics:tt)*] $scheme:ty $(where $($bounds:tt)*)?) => {
        impl<$($generics)*> $crate::staged::StartInPieces for $scheme $(where $($bounds)*)? {
            fn start_in_pieces(&self, nonce: &$crate::aead::Nonce<Self>) -> $crate::staged::AssociatedData<'_, Self> {
                $crate::staged::AssociatedData::new(&*self.0, nonce, None)
            }
        }
    };
}

/// The methods of `KeyInit`, for a set-up of this `depth`. The default `new_from_slice` would move the key
/// again after `new` had cleared the stack.
#[macro_export]
macro_rules! key_init {
    (depth: $depth:expr, |$key:ident| $new:expr) => {
        #[inline]
        fn new($key: &$crate::aead::Key<Self>) -> Self {
            $crate::without_residue($depth, || $new)
        }

        #[inline]
        fn new_from_slice(key: &[u8]) -> core::result::Result<Self, $crate::aead::common::InvalidLength> {
            let $key: &$crate::aead::Key<Self> =
                key.try_into().or(Err($crate::aead::common::InvalidLength))?;
            $crate::without_residue($depth, || Ok($new))
        }
    };
}

/// Implements the `digest` traits for a tuple struct of a `SecretKey<Mac<_>>`.
#[macro_export]
macro_rules! mac_traits {
    (impl[$($generics:tt)*] $mac:ty, output $size:ty $(where $($bounds:tt)*)?) => {
        impl<$($generics)*> digest::MacMarker for $mac $(where $($bounds)*)? {}

        impl<$($generics)*> digest::OutputSizeUser for $mac $(where $($bounds)*)? {
            type OutputSize = $size;
        }

        impl<$($generics)*> digest::Update for $mac $(where $($bounds)*)? {
            #[inline]
            fn update(&mut self, data: &[u8]) {
                self.0.update(data);
            }
        }

        impl<$($generics)*> digest::FixedOutput for $mac $(where $($bounds)*)? {
            #[inline]
            fn finalize_into(mut self, out: &mut digest::Output<Self>) {
                *out = $crate::one_call::truncate(self.0.tag());
            }
        }

        impl<$($generics)*> digest::Reset for $mac $(where $($bounds)*)? {
            #[inline]
            fn reset(&mut self) {
                self.0.reset();
            }
        }

        impl<$($generics)*> digest::FixedOutputReset for $mac $(where $($bounds)*)? {
            #[inline]
            fn finalize_into_reset(&mut self, out: &mut digest::Output<Self>) {
                *out = $crate::one_call::truncate(self.0.finish());
            }
        }
    };
}

/// Implements a `Debug` that shows only the name, and `ZeroizeOnDrop`, for a type whose secrets are all in `Secret`s.
/// A block cipher may keep its own elsewhere, so a type that holds one is `ZeroizeOnDrop` only if that is.
#[macro_export]
macro_rules! opaque {
    (impl[$($generics:tt)*] $type:ty, named $name:expr $(, wraps $cipher:ty)? $(; where $($bounds:tt)*)?) => {
        impl<$($generics)*> core::fmt::Debug for $type $(where $($bounds)*)? {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_struct($name).finish_non_exhaustive()
            }
        }

        impl<$($generics)*> $crate::zeroize::ZeroizeOnDrop for $type
        where
            $($cipher: $crate::zeroize::ZeroizeOnDrop,)?
            $($($bounds)*)?
        {
        }
    };
}

/// Declares a public sealed trait for the listed `typenum` sizes. `cargo check` refuses any other with `message`.
#[macro_export]
macro_rules! sizes {
    ($(#[doc = $doc:literal])* pub trait $name:ident, $message:literal: $($size:ident)+) => {
        $(#[doc = $doc])*
        // Sealed by the orphan rule: `Unsigned` is sealed itself, so every size is a foreign type.
        #[diagnostic::on_unimplemented(message = $message, label = "out of range")]
        pub trait $name: $crate::aead::array::ArraySize {}

        $(impl $name for $crate::aead::consts::$size {})+
    };
}

/// Declares a scheme's aliases over the three sizes of AES. Each gets the documentation that is given, after its key.
#[macro_export]
macro_rules! aes_aliases {
    ($(#[$doc:meta])* $name:ident: $aes128:ident, $aes192:ident, $aes256:ident) => {
        #[doc = concat!("[`", stringify!($name), "`] over AES-128, with a key of 16 bytes.\n\n")]
        $(#[$doc])*
        pub type $aes128 = $name<aes::Aes128>;
        #[doc = concat!("[`", stringify!($name), "`] over AES-192, with a key of 24 bytes.\n\n")]
        $(#[$doc])*
        pub type $aes192 = $name<aes::Aes192>;
        #[doc = concat!("[`", stringify!($name), "`] over AES-256, with a key of 32 bytes.\n\n")]
        $(#[$doc])*
        pub type $aes256 = $name<aes::Aes256>;
    };
}

/// The methods that take a vector of headers, for such a struct with `fn start_with_headers(&self, nonce, headers)`.
#[macro_export]
macro_rules! with_headers {
    ($mode:ty, at most $most:expr, $most_in_words:literal) => {
        /// Encrypts with a vector of headers as the associated data, and returns the tag.
        ///
        /// # Errors
        #[doc = concat!("The message or all the headers together are too long, or there are more headers than ", $most_in_words, ".")]
        /// The buffer is unchanged.
        pub fn encrypt_with_headers(
            &self,
            nonce: &$crate::aead::Nonce<Self>,
            headers: &[&[u8]],
            buffer: $crate::aead::inout::InOutBuf<'_, '_, u8>,
        ) -> $crate::aead::Result<$crate::aead::Tag<Self>> {
            $crate::one_call::check_vector::<$mode>(headers, $most, buffer.len())?;
            let _dit = $crate::Dit::set();
            let state = &mut $crate::Secret::new(self.start_with_headers(nonce, headers));
            Ok($crate::one_call::truncate($crate::Crypt::seal(&*self.0, state, buffer)))
        }

        /// Decrypts and verifies what [`encrypt_with_headers`](Self::encrypt_with_headers) made.
        ///
        /// # Errors
        /// The tag is wrong, or an input is past its limit. The output then holds the ciphertext.
        pub fn decrypt_with_headers(
            &self,
            nonce: &$crate::aead::Nonce<Self>,
            headers: &[&[u8]],
            buffer: $crate::aead::inout::InOutBuf<'_, '_, u8>,
            tag: &$crate::aead::Tag<Self>,
        ) -> $crate::aead::Result<()> {
            if $crate::one_call::check_vector::<$mode>(headers, $most, buffer.len()).is_err() {
                return Err($crate::verdict::refuse(buffer));
            }
            let _dit = $crate::Dit::set();
            let state = &mut $crate::Secret::new(self.start_with_headers(nonce, headers));
            $crate::verdict::open_rest(&*self.0, state, buffer, tag)
        }
    };
}
