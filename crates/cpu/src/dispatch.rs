//! From a choice of back end to code that is compiled for it.
//!
//! A family lists its back ends once, in a `best` function and a `with_...!` macro of its own that wrap the two here.

/// The first of the listed x86 or Arm back ends that this CPU has, or else the portable one.
#[macro_export]
macro_rules! best {
    ([$($x86:ident),*], [$($arm:ident),*]) => {
        'best: {
            $(
                #[cfg(x86_vectors)]
                if let Some(token) = $crate::$x86::detect() {
                    break 'best $crate::Backend::$x86(token);
                }
            )*
            $(
                #[cfg(arm_vectors)]
                if let Some(token) = $crate::$arm::detect() {
                    break 'best $crate::Backend::$arm(token);
                }
            )*
            break 'best $crate::Backend::Portable;
        }
    };
}

/// Compiles `body` once for each listed back end and for the portable one, and runs the one that `backend` names.
#[macro_export]
macro_rules! dispatch {
    ($backend:expr, [$($x86:ident),*], [$($arm:ident),*], |$token:ident| $body:expr) => {
        match $backend {
            $(
                #[cfg(x86_vectors)]
                $crate::Backend::$x86($token) => $crate::enter!($token, $body),
            )*
            $(
                #[cfg(arm_vectors)]
                $crate::Backend::$arm($token) => $crate::enter!($token, $body),
            )*
            _ => {
                let $token = $crate::Portable;
                $crate::enter!($token, $body)
            }
        }
    };
}

/// Evaluates `body` in a *kernel*: a function of its own, compiled with the features that `token` proves.
///
/// Within a kernel this also serves to keep one copy of a large piece of code, however many callers it has.
#[macro_export]
macro_rules! enter {
    ($token:expr, $body:expr) => {
        $crate::Token::enter(
            $token,
            #[inline(always)]
            move || $body,
        )
    };
}
