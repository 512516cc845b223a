//! `AsyncWriter` over `tokio`'s own streams, which write on another thread and tell of a failure later.

use crate::support::*;
use chunked::{CHUNK_LEN, Error};
use std::{
    env, fs,
    io::{ErrorKind, Read, Seek},
    os::unix::net::UnixStream,
    process::{self, Command, Stdio},
};
use tokio::{io::AsyncWriteExt, runtime};

fn block_on<T>(future: impl Future<Output = T>) -> T {
    runtime::Builder::new_current_thread().build().unwrap().block_on(future)
}

/// The file is a socket that is not read from at first, so writes fail for a while and then work again.
#[test]
fn a_file_that_fails_once_is_never_reported_whole() {
    let (sender, mut receiver) = UnixStream::pair().unwrap();
    sender.set_nonblocking(true).unwrap();
    let file = fs::File::from(std::os::fd::OwnedFd::from(sender));
    let mut writer = cipher().async_writer(CONTEXT, tokio::fs::File::from_std(file)).unwrap();
    block_on(async {
        let failure = loop {
            if let Err(error) = writer.write(&[0; CHUNK_LEN]).await {
                break error;
            }
        };
        assert_eq!(failure.kind(), ErrorKind::WouldBlock);
        receiver.set_nonblocking(true).unwrap();
        receiver.read_to_end(&mut Vec::new()).unwrap_err();

        assert_eq!(cause(writer.write(b"again").await.unwrap_err()), Error::Abandoned);
        assert_eq!(cause(writer.flush().await.unwrap_err()), Error::Abandoned);
        assert_eq!(cause(writer.shutdown().await.unwrap_err()), Error::Abandoned);
    });
}

#[test]
fn a_full_disk_fails_the_shutdown_and_every_later_one() {
    block_on(async {
        let full = tokio::fs::File::create("/dev/full").await.unwrap();
        let mut writer = cipher().async_writer(CONTEXT, full).unwrap();
        writer.write_all(b"short").await.unwrap();
        assert_eq!(writer.shutdown().await.unwrap_err().kind(), ErrorKind::StorageFull);
        assert_eq!(cause(writer.shutdown().await.unwrap_err()), Error::Abandoned);
    });
}

/// It runs itself again, and that child is killed as soon as `shutdown` returns.
#[test]
fn command_line_standard_output_is_whole_after_shutdown() {
    const IS_CHILD: &str = "CHUNKED_TEST_CHILD";
    const LEN: usize = 2 * CHUNK_LEN + 100;
    if env::var_os(IS_CHILD).is_some() {
        block_on(async {
            let mut writer =
                cipher().async_writer_with_rng(CONTEXT, tokio::io::stdout(), &mut { SALT }).unwrap();
            writer.write_all(&pattern(LEN)).await.unwrap();
            writer.shutdown().await.unwrap();
            process::abort();
        });
    }
    let mut output = tempfile::tempfile().unwrap();
    Command::new("sh")
        .args(["-c", r#"ulimit -c 0; exec "$0" --exact "$1""#])
        .arg(env::current_exe().unwrap())
        .arg("tokio_streams::command_line_standard_output_is_whole_after_shutdown")
        .env(IS_CHILD, "")
        .stdout(output.try_clone().unwrap())
        .stderr(Stdio::null())
        .status()
        .unwrap();
    let mut written = Vec::new();
    output.rewind().unwrap();
    output.read_to_end(&mut written).unwrap();
    assert!(written.ends_with(&sealed(LEN)));
}
