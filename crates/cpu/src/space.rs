//! Where space counts for more than speed.
//!
//! A kernel inlines all that it calls. On a small device each copy costs flash. Unoptimised, each also has stack slots
//! of its own, and one frame outgrows a small thread.

/// Whether the target is presumed to be short of flash and stack, which is any 32-bit CPU. It gets no back end but the
/// portable one. The setting `compact` takes the same path anywhere, so that tools for desktops can check it.
pub const IS_SMALL_DEVICE: bool = cfg!(masked_aead_backend = "compact")
    || !cfg!(any(
        target_pointer_width = "64",
        target_arch = "x86_64",
        target_arch = "aarch64",
        target_family = "wasm"
    ));

/// Whether such a device is also built for size, and so gives up much speed for flash.
pub const SAVES_FLASH: bool = IS_SMALL_DEVICE && cfg!(optimised_for_size);

/// Whether code may be repeated for speed: in an optimised build, on a target with room for it.
pub(crate) const FAVOURS_SPEED: bool = cfg!(optimised) && !IS_SMALL_DEVICE;

/// Runs `body`, in its caller or in a function that all its callers share. [`subroutine!`](crate::subroutine) writes
/// the closure.
#[inline(always)]
pub fn call_or_inline<R>(body: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn call<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    if const { FAVOURS_SPEED } { body() } else { call(body) }
}

/// Evaluates a long step that has several callers.
#[macro_export]
macro_rules! subroutine {
    ($body:expr) => {
        $crate::call_or_inline(
            #[inline(always)]
            || $body,
        )
    };
}
