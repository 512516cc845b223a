//! Finding a file's key: `docs/spec/storage.md`, "Files". Files carry no key id, since the commitment tells.

use crate::{
    Error, Keys, Scheme,
    form::{self, Form},
    scheme::AnyCipher,
};
use chunked::erased::{ChunkCipher, Context, Format, Layout};
use mode::Buf;

/// The key of one file, and what finding it has shown.
pub struct FileKey {
    cipher: AnyCipher,
    layout: Layout,
    /// The file's form.
    pub form: Form,
    /// The file's scheme.
    pub scheme: Scheme,
    /// Which of the keys it is under. The sealing key is 0.
    pub key_index: usize,
}

impl FileKey {
    fn new(cipher: AnyCipher, form: Form, scheme: Scheme, key_index: usize) -> Box<Self> {
        Box::new(Self { cipher, layout: form.layout(scheme), form, scheme, key_index })
    }
}

impl ChunkCipher for FileKey {
    #[inline]
    fn layout(&self) -> Layout {
        self.layout
    }

    #[inline]
    fn encrypt(&self, index: u64, chunk: Buf<'_, '_>, tag: &mut [u8]) -> Result<(), chunked::Error> {
        self.cipher.encrypt(index, chunk, tag)
    }

    #[inline]
    fn decrypt(&self, index: u64, chunk: Buf<'_, '_>, tag: &[u8]) -> Result<(), chunked::Error> {
        self.cipher.decrypt(index, chunk, tag)
    }
}

#[doc(hidden)]
impl Keys {
    /// Starts a file under the sealing key.
    #[cfg(feature = "getrandom")]
    pub fn writing(
        &self,
        form: Form,
        scheme: Scheme,
        context: &[u8],
    ) -> Result<chunked::erased::Writing<FileKey>, Error> {
        let prefix = form.prefix(scheme);
        let context = Context::new(context)?.after(&prefix);
        let (cipher, header) =
            scheme.start_message(self.sealing_root(), &chunked::erased::new_salt()?, context);
        Ok(chunked::erased::Writing::new(FileKey::new(cipher, form, scheme, 0), &[&prefix, &header]))
    }

    /// Tries each key against the first bytes of a file, and each scheme too unless the file names its own.
    pub fn file_key(&self, context: &[u8], start: &[u8]) -> Result<Box<FileKey>, Error> {
        let context = Context::new(context)?;
        let named = Form::scheme_of_vault(start)?;
        let (form, schemes) = match &named {
            Some(scheme) => (Form::Vault, std::slice::from_ref(scheme)),
            None => (Form::Message, Scheme::ALL),
        };
        let start = start.get(..form::header_len(start)).ok_or(Error::TruncatedHeader)?;
        let (prefix, header) = start.split_at(start.len() - chunked::HEADER_LEN);

        for (key_index, root) in self.roots().enumerate() {
            for &scheme in schemes {
                if let Ok(cipher) = scheme.open_header(root, header, context.after(prefix)) {
                    return Ok(FileKey::new(cipher, form, scheme, key_index));
                }
            }
        }
        Err(Error::WrongKeyOrContext)
    }
}

/// What stands for a suite in `chunked`'s streams.
pub enum AnyScheme {}

impl Format for AnyScheme {
    type Keys = Keys;
    type Key = FileKey;
    type Error = Error;

    fn header_len(start: &[u8]) -> usize {
        form::header_len(start)
    }

    fn open_header(keys: &Keys, context: &[u8], header: &[u8]) -> Result<Box<FileKey>, Error> {
        keys.file_key(context, header)
    }

    fn keep(keys: &Keys) -> Box<Keys> {
        Box::new(keys.clone())
    }
}
