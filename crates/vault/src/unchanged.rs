//! Making sure that what is sealed is a file as it once was, and not a splice of two.

use std::{
    fs::{File, Metadata},
    hash::Hasher,
    io::{self, Read, Seek, SeekFrom},
    thread,
    time::{Duration, SystemTime},
};
use twox_hash::XxHash3_64;
use zeroize::Zeroizing;

/// The longest step of the clock that Linux stamps files with. Two changes within one step get one time.
const CLOCK_TICK: Duration = Duration::from_millis(10);

/// A regular file, whose end is an error unless it still holds all that was read from it. It may have grown.
///
/// Its length and times only tell that something has happened. What was read is then read again, and compared by hash.
/// That hash guards against accidents: whoever can rewrite the file chooses what is sealed anyway.
pub struct Unchanged {
    file: File,
    at_first: Metadata,
    /// Standard input may have been read in part already.
    start: u64,
    hash: XxHash3_64,
}

impl Unchanged {
    pub fn new(mut file: File) -> io::Result<Self> {
        let at_first = file.metadata()?;
        if let Some(age) = at_first.modified().ok().and_then(|time| time.elapsed().ok()) {
            thread::sleep(CLOCK_TICK.saturating_sub(age));
        }
        Ok(Self { start: file.stream_position()?, file, at_first, hash: XxHash3_64::new() })
    }

    /// Called at the end of the file.
    fn check(&mut self) -> io::Result<()> {
        // Files under `/sys` always end before their stated length, so an early end alone proves nothing.
        if stamp(&self.file.metadata()?) == stamp(&self.at_first) {
            return Ok(());
        }
        let end = self.file.stream_position()?;
        if end < self.at_first.len() {
            return Err(io::Error::other("the file shrank while it was being read"));
        }
        if self.hash_again(end)? != self.hash.finish() {
            return Err(io::Error::other("the file was rewritten while it was being read"));
        }
        Ok(())
    }

    fn hash_again(&mut self, end: u64) -> io::Result<u64> {
        self.file.seek(SeekFrom::Start(self.start))?;
        let mut again = (&self.file).take(end - self.start);
        let mut buffer = Zeroizing::new(vec![0; 64 << 10]);
        let mut hash = XxHash3_64::new();
        while let len @ 1.. = again.read(&mut buffer)? {
            hash.write(&buffer[..len]);
        }
        Ok(hash.finish())
    }
}

impl Read for Unchanged {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.file.read(buffer)?;
        self.hash.write(&buffer[..len]);
        if len == 0 && !buffer.is_empty() {
            self.check()?;
        }
        Ok(len)
    }
}

/// What `write` changes, though a store through `mmap` may not. `cp -p` sets the time of modification back, but nothing can set Unix's ctime.
fn stamp(metadata: &Metadata) -> (u64, Option<SystemTime>, impl PartialEq + use<>) {
    #[cfg(unix)]
    let ctime = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let ctime = ();
    (metadata.len(), metadata.modified().ok(), ctime)
}
