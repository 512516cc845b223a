//! The strongest peers are C libraries. They are loaded at run time, so that nothing else needs them.
//! `scripts/install-peers` installs them.

#![allow(unsafe_code)]

use libloading::Library;
use std::{
    env,
    ffi::{c_char, c_int, c_uint, c_void},
    path::PathBuf,
    ptr::{null, null_mut},
    sync::LazyLock,
};

/// Its halves differ, as XTS demands.
pub const KEY: [u8; 32] = *b"any key will do for a benchmark.";
pub const TAG_LEN: usize = 16;

/// Seals in place under [`KEY`], given a nonce and a header.
pub trait Seal: FnMut(&[u8; 12], &[u8], &mut [u8]) -> [u8; TAG_LEN] + 'static {}
impl<F: FnMut(&[u8; 12], &[u8], &mut [u8]) -> [u8; TAG_LEN] + 'static> Seal for F {}

/// Opens the script's copy of a library, or else the system's.
fn load(description: &str, file: &str, is_new_enough: fn(&Library) -> bool) -> Option<Library> {
    let cache =
        env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or(env::home_dir().map(|home| home.join(".cache")));
    let tools =
        env::var_os("MASKED_AEAD_TOOLS").map(PathBuf::from).or(cache.map(|cache| cache.join("masked-aead")));
    let places = tools.map(|tools| tools.join("peers/lib").join(file)).into_iter().chain([file.into()]);
    // SAFETY: these libraries' initialisers have no conditions.
    let library = places.filter_map(|path| unsafe { Library::new(path) }.ok()).find(is_new_enough);
    if library.is_none() {
        eprintln!("{description} is not installed, so it is left out. scripts/install-peers installs it.");
    }
    library
}

/// Declares a variable for each of a library's functions.
macro_rules! functions {
    ($library:expr; $($variable:ident = $name:expr, fn($($parameter:ty),*) $(-> $output:ty)?;)+) => {$(
        // SAFETY: the type is that in the library's header, and the library is never unloaded.
        let $variable = *unsafe { $library.get::<unsafe extern "C" fn($($parameter),*) $(-> $output)?>($name.as_bytes()) }
            .expect("the library has this function");
    )+};
}

static GCRYPT: LazyLock<Option<Library>> = LazyLock::new(|| {
    load("libgcrypt 1.12", "libgcrypt.so.20", |library| {
        functions!(library; check_version = "gcry_check_version", fn(*const c_char) -> *const c_char;);
        // SAFETY: the string ends in a zero. This call also initialises the library.
        !unsafe { check_version(c"1.12.0".as_ptr()) }.is_null()
    })
});

/// libgcrypt's numbers for them.
#[derive(Clone, Copy, PartialEq)]
pub enum GcryptMode {
    Ocb = 11,
    Xts = 13,
    GcmSiv = 16,
}

pub fn gcrypt(mode: GcryptMode, key_len: usize) -> Option<impl Seal> {
    const AES_128: c_int = 7;
    const AES_256: c_int = 9;
    const RESET: c_int = 4;
    const FINALIZE: c_int = 5;
    type Handle = *mut c_void;

    let library = GCRYPT.as_ref()?;
    functions! { library;
        open = "gcry_cipher_open", fn(*mut Handle, c_int, c_int, c_uint) -> c_uint;
        set_key = "gcry_cipher_setkey", fn(Handle, *const u8, usize) -> c_uint;
        set_nonce = "gcry_cipher_setiv", fn(Handle, *const u8, usize) -> c_uint;
        control = "gcry_cipher_ctl", fn(Handle, c_int, *mut u8, usize) -> c_uint;
        authenticate = "gcry_cipher_authenticate", fn(Handle, *const u8, usize) -> c_uint;
        encrypt = "gcry_cipher_encrypt", fn(Handle, *mut u8, usize, *const u8, usize) -> c_uint;
        get_tag = "gcry_cipher_gettag", fn(Handle, *mut u8, usize) -> c_uint;
    }
    let mut handle = null_mut();
    // SAFETY: each pointer is valid for the length beside it.
    unsafe {
        // XTS takes two keys.
        assert_eq!(
            open(
                &mut handle,
                if key_len == 16 || mode == GcryptMode::Xts { AES_128 } else { AES_256 },
                mode as c_int,
                0
            ),
            0
        );
        assert_eq!(set_key(handle, KEY[..key_len].as_ptr(), key_len), 0);
    }
    Some(move |nonce: &[u8; 12], header: &[u8], data: &mut [u8]| {
        let mut tag = [0; TAG_LEN];
        // SAFETY: the handle is never closed, and each pointer is valid for the length beside it.
        unsafe {
            if mode == GcryptMode::GcmSiv {
                control(handle, RESET, null_mut(), 0);
            }
            if mode == GcryptMode::Xts {
                set_nonce(handle, tag.as_ptr(), tag.len());
                encrypt(handle, data.as_mut_ptr(), data.len(), null(), 0);
                return tag;
            }
            set_nonce(handle, nonce.as_ptr(), nonce.len());
            if !header.is_empty() {
                authenticate(handle, header.as_ptr(), header.len());
            }
            if mode == GcryptMode::Ocb {
                control(handle, FINALIZE, null_mut(), 0);
            }
            encrypt(handle, data.as_mut_ptr(), data.len(), null(), 0);
            get_tag(handle, tag.as_mut_ptr(), tag.len());
        }
        tag
    })
}

static OPENSSL: LazyLock<Option<Library>> = LazyLock::new(|| load("OpenSSL 4", "libcrypto.so.4", |_| true));

/// Through EVP, with the key kept. `algorithm` is the function that names the cipher.
pub fn openssl(algorithm: &str) -> Option<impl Seal + use<>> {
    const GET_TAG: c_int = 0x10;
    type Context = *mut c_void;

    let is_xts = algorithm.ends_with("xts");
    let library = OPENSSL.as_ref()?;
    functions! { library;
        cipher = algorithm, fn() -> *const c_void;
        new = "EVP_CIPHER_CTX_new", fn() -> Context;
        init = "EVP_EncryptInit_ex", fn(Context, *const c_void, *mut c_void, *const u8, *const u8) -> c_int;
        update = "EVP_EncryptUpdate", fn(Context, *mut u8, *mut c_int, *const u8, c_int) -> c_int;
        finish = "EVP_EncryptFinal_ex", fn(Context, *mut u8, *mut c_int) -> c_int;
        control = "EVP_CIPHER_CTX_ctrl", fn(Context, c_int, c_int, *mut u8) -> c_int;
    }
    // SAFETY: the key is as long as any cipher's.
    let context = unsafe {
        let context = new();
        assert_eq!(init(context, cipher(), null_mut(), KEY.as_ptr(), null()), 1);
        context
    };
    Some(move |nonce: &[u8; 12], header: &[u8], data: &mut [u8]| {
        let mut tag = [0; TAG_LEN];
        let written = &mut 0;
        let start = data.as_mut_ptr();
        // SAFETY: the context is never freed, and each pointer is valid for its length.
        unsafe {
            if is_xts {
                init(context, null(), null_mut(), null(), tag.as_ptr());
                update(context, start, written, start, data.len() as c_int);
                return tag;
            }
            init(context, null(), null_mut(), null(), nonce.as_ptr());
            if !header.is_empty() {
                update(context, null_mut(), written, header.as_ptr(), header.len() as c_int);
            }
            update(context, start, written, start, data.len() as c_int);
            // OCB holds a last part of a block back until now.
            finish(context, start.add(*written as usize), written);
            control(context, GET_TAG, TAG_LEN as c_int, tag.as_mut_ptr());
        }
        tag
    })
}

static INTEL: LazyLock<Option<Library>> =
    LazyLock::new(|| load("Intel's IPsec library", "libIPSec_MB.so.1", |_| intel_architecture().is_some()));

/// The suffix of the functions that the library's manager would put behind `IMB_AES128_GCM_ENC` on this CPU.
fn intel_architecture() -> Option<&'static str> {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;
        let avx512 = has!("avx512f") && has!("avx512vl") && has!("avx512bw") && has!("avx512dq");
        let choices = [
            ("vaes_avx512", avx512 && has!("vaes") && has!("vpclmulqdq")),
            ("avx512", avx512),
            ("avx_gen4", has!("avx2")),
            ("sse", true),
        ];
        choices
            .into_iter()
            .find(|&(_, is_there)| is_there && has!("aes") && has!("pclmulqdq"))
            .map(|(name, _)| name)
    }
    #[cfg(not(target_arch = "x86_64"))]
    None
}

/// AES-GCM, through the direct call.
pub fn intel(key_len: usize) -> Option<impl Seal> {
    /// More than `gcm_key_data` or `gcm_context_data` takes.
    #[repr(align(64))]
    struct Opaque([u8; 4096]);

    let library = INTEL.as_ref()?;
    let suffix = format!("{}_{}", 8 * key_len, intel_architecture()?);
    functions! { library;
        expand = format!("aes_gcm_pre_{suffix}"), fn(*const u8, *mut u8);
        encrypt = format!("aes_gcm_enc_{suffix}"),
            fn(*const u8, *mut u8, *mut u8, *const u8, u64, *const u8, *const u8, u64, *mut u8, u64);
    }
    let mut key = Box::new(Opaque([0; _]));
    let mut context = Box::new(Opaque([0; _]));
    // SAFETY: the CPU has this architecture, and both pointers have room enough.
    unsafe { expand(KEY.as_ptr(), key.0.as_mut_ptr()) };
    Some(move |nonce: &[u8; 12], header: &[u8], data: &mut [u8]| {
        let mut tag = [0; TAG_LEN];
        let start = data.as_mut_ptr();
        // SAFETY: likewise, and each other pointer is valid for its length.
        unsafe {
            encrypt(
                key.0.as_ptr(),
                context.0.as_mut_ptr(),
                start,
                start,
                data.len() as u64,
                nonce.as_ptr(),
                header.as_ptr(),
                header.len() as u64,
                tag.as_mut_ptr(),
                TAG_LEN as u64,
            );
        }
        tag
    })
}
