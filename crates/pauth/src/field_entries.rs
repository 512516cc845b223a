//! Entries that are generic over the field, and still compiled in advance for the default one.

use masking::{Field, Type0};

/// Whether `F` is [`Type0`]. A field is nothing but these three constants.
pub const fn is_type0<F: Field>() -> bool {
    F::WORD_BITS == Type0::WORD_BITS && F::RHO == Type0::RHO && F::MU == Type0::MU
}

/// Declares functions that are generic over a field `F`.
///
/// For `Type0`, which all the aliases have, each calls a copy that is not generic, and so is compiled where the macro
/// stands. Any other field gets a copy in the user's crate, and costs nothing if it is not used.
#[macro_export]
macro_rules! field_entries {
    ($($(#[$doc:meta])* pub fn $name:ident<F>($($argument:ident: $type:ty),* $(,)?) $(-> $output:ty)? $body:block)+) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name<F: $crate::masking::Field>($($argument: $type),*) $(-> $output)? {
            #[inline(always)]
            fn any_field<F: $crate::masking::Field>($($argument: $type),*) $(-> $output)? $body

            #[inline(never)]
            fn type0($($argument: $type),*) $(-> $output)? {
                any_field::<$crate::masking::Type0>($($argument),*)
            }

            if const { $crate::is_type0::<F>() } { type0($($argument),*) } else { any_field::<F>($($argument),*) }
        }
    )+};
}
