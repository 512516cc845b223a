//! Inputs and outputs that are not two separate, ordinary files.

use super::support::{AT_FIRST, Folder, fails, succeeds};
use std::{
    io::{Read, Write},
    os::{fd::OwnedFd, unix::net::UnixStream},
    process::Stdio,
    time::Duration,
};

#[test]
fn an_output_that_is_an_input_is_refused_under_any_name() {
    let folder = Folder::new();
    succeeds(&mut folder.shell("ln plain hard && ln -s plain soft"));
    let before = AT_FIRST.map(|name| folder.read(name));
    for (line, cause) in [
        ("seal -k key plain >> plain", "the input is the output"),
        ("seal -k key plain 1<> plain", "the input is the output"),
        ("seal -k key < plain >> plain", "the input is the output"),
        ("seal -k key hard >> soft", "the input is the output"),
        ("seal -k key plain -o /dev/stdout >> plain", "the input is the output"),
        ("seal -k key plain -o soft", "already exists"),
        ("open -k key sealed 1<> sealed", "the input is the output"),
        ("read -k key sealed >> sealed", "the input is the output"),
        ("info sealed >> sealed", "the input is the output"),
        ("seal -k key plain >> key", "the key file is the output"),
    ] {
        // The limit stops a file that grows without end, should this ever fail.
        fails(&mut folder.shell(&format!("ulimit -f 20000; vault {line}")), cause);
        assert!(AT_FIRST.map(|name| folder.read(name)) == before, "{line}");
    }
    fails(&mut folder.shell("vault seal -k key plain > plain"), "the input is the output");
    assert!(folder.read("plain").is_empty());
    fails(&mut folder.shell("mkfifo fifo; vault seal -k key -o fifo <> fifo"), "the input is the output");
}

#[test]
fn one_device_may_be_both_input_and_output() {
    succeeds(&mut Folder::new().shell("vault seal -k key < /dev/null > /dev/null"));
}

#[test]
fn a_stream_that_cannot_be_used_is_an_error() {
    let folder = Folder::new();
    for (line, cause) in [
        ("seal -k key -o out 0> /dev/null", "cannot read the input"),
        ("verify -k key 0> /dev/null", "cannot read the input"),
        ("seal -k key -o out <&-", "cannot read the input"),
        ("seal -k key /dev/stdin -o out <&-", "cannot read the input"),
        ("seal -k key /dev/stdin -o out 0> /dev/null", "cannot read the input"),
        ("seal -k key -o out < .", "is a directory"),
        ("seal -k - plain -o out <&-", "cannot read the key file"),
        ("seal -k key plain 1< /dev/null", "cannot write the output"),
        ("seal -k key plain >&-", "cannot write the output"),
        ("seal -k key plain -o /dev/stdout >&-", "cannot write the output"),
        ("open -k key sealed >&-", "cannot write the output"),
        ("keygen - 1< /dev/null", "cannot write the output"),
        ("info sealed 1< /dev/null", "cannot write the output"),
    ] {
        fails(&mut folder.shell(&format!("vault {line}")), cause);
        assert_eq!(folder.names(), AT_FIRST);
    }
    succeeds(&mut folder.shell("vault seal -k key plain -o out <&- >&-"));
    let status = folder.shell("vault seal -k key plain -o /dev/stderr 2>&-").status().unwrap();
    assert_eq!(status.code(), Some(1));
}

#[test]
fn a_descriptor_that_was_not_passed_is_not_one_of_vaults_own() {
    let folder = Folder::new();
    for number in 3..=6 {
        for (line, cause) in [
            (format!("seal -k key /dev/fd/{number} -o out"), "cannot read /dev/fd"),
            (format!("seal -k /dev/fd/{number} plain"), "cannot read the key file"),
            (format!("open -k key sealed -o /dev/fd/{number}"), "/dev/fd"),
            (format!("info /dev/fd/{number} < /dev/null"), "cannot read /dev/fd"),
        ] {
            fails(&mut folder.shell(&format!("vault {line} 3<&- 4<&- 5<&- 6<&-")), cause);
            assert_eq!(folder.names(), AT_FIRST);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_whose_stated_length_is_wrong_is_sealed_whole() {
    let folder = Folder::new();
    for file in ["/proc/version", "/sys/devices/system/cpu/possible"] {
        let Ok(contents) = std::fs::read(file) else { continue };
        assert_eq!(
            succeeds(&mut folder.shell(&format!("vault seal -k key {file} | vault open -k key"))),
            contents
        );
    }
}

#[test]
fn the_key_can_come_from_standard_input_unless_the_data_does() {
    let folder = Folder::new();
    for line in ["cat key | vault open -k - sealed", "vault open -k /dev/stdin sealed < key"] {
        assert!(succeeds(&mut folder.shell(line)) == folder.read("plain"));
    }
    for line in [
        "cat key | vault seal -k /dev/stdin -o out",
        "cat key | vault seal -k - -o out",
        "cat key | vault seal -k - /dev/stdin -o out",
        "vault seal -k - -o out < key",
        "vault seal -k /dev/stdin -o out < key",
    ] {
        fails(&mut folder.shell(line), "the key and the input are one stream");
        assert_eq!(folder.names(), AT_FIRST);
    }
    for line in ["vault seal -k key key | vault open -k key", "vault seal -k key < key | vault open -k key"] {
        assert_eq!(succeeds(&mut folder.shell(line)), folder.read("key"));
    }
}

#[test]
fn pipes_and_devices_are_written_to() {
    let folder = Folder::new();
    assert!(succeeds(&mut folder.vault("open -k key sealed -o /dev/null")).is_empty());
    for line in [
        "vault open -k key sealed -o /dev/stdout",
        "vault open -k key sealed -o /dev/stdout > out; cat out",
        "vault open -k key sealed -o /dev/fd/3 3>&1 > /dev/null",
        "mkfifo fifo; cat fifo & vault open -k key sealed -o fifo; wait",
    ] {
        assert!(succeeds(&mut folder.shell(line)) == folder.read("plain"), "{line}");
    }
}

#[test]
fn a_name_that_cannot_be_given_fails_before_the_input_is_read() {
    let folder = Folder::new();
    succeeds(&mut folder.shell("ln -s nowhere dangling"));
    for (name, cause) in [
        (&*"n".repeat(256), "too long"),
        ("newdir/", "not the name of a file"),
        ("newdir/.", "not the name of a file"),
        ("nodir/out", "there is no directory nodir"),
        ("plain/out", "Not a directory"),
        (".", "is a directory"),
        ("dangling", "already exists"),
    ] {
        // This input would give another error.
        fails(&mut folder.shell(&format!("vault seal -k key -o {name} 0> /dev/null")), cause);
    }
    succeeds(folder.vault("seal -k key plain -o").arg("n".repeat(255)));
}

#[test]
fn info_counts_a_pipe() {
    let folder = Folder::new();
    assert_eq!(
        succeeds(&mut folder.shell("cat sealed | vault info")),
        succeeds(&mut folder.vault("info sealed"))
    );
}

#[test]
fn info_does_not_read_through_a_file() {
    let folder = Folder::new();
    let unread = succeeds(&mut folder.shell("(vault info > /dev/null; cat) < sealed"));
    assert!(unread.len() >= folder.read("plain").len());
}

#[test]
fn read_jumps_in_a_named_file_and_verifies_its_way_through_a_stream() {
    const OFFSET: usize = 1_000_000;
    let folder = Folder::new();
    let expected = folder.read("plain").split_off(OFFSET);
    let read = format!("vault read -k key --offset {OFFSET}");
    assert!(succeeds(&mut folder.shell(&format!("cat sealed | {read} /dev/stdin"))) == expected);

    let mut damaged = folder.read("sealed");
    damaged[OFFSET / 2] ^= 1;
    folder.write("sealed", &damaged);
    assert!(succeeds(&mut folder.shell(&format!("{read} sealed"))) == expected);
    fails(&mut folder.shell(&format!("{read} < sealed")), "altered");
}

#[cfg(target_os = "linux")]
#[test]
fn an_output_pipe_is_widened_and_never_narrowed() {
    use rustix::pipe::{fcntl_getpipe_size, fcntl_setpipe_size};

    let folder = Folder::new();
    for (before, after) in [(64 << 10, 256 << 10), (512 << 10, 512 << 10)] {
        let (reader, writer) = std::io::pipe().unwrap();
        fcntl_setpipe_size(&writer, before).unwrap();
        succeeds(folder.vault("seal -k key key").stdout(writer));
        assert_eq!(fcntl_getpipe_size(&reader).unwrap(), after);
    }
}

/// On macOS and the BSDs a disk is a character device too. This one does no harm if the test fails.
#[test]
fn a_device_that_may_hold_data_is_refused() {
    fails(&mut Folder::new().vault("seal -k key key -o /dev/urandom"), "a device that may hold data");
}

#[test]
fn whole_chunks_go_out_when_the_input_is_idle() {
    const CHUNKS: usize = 6;
    const SEALED_LEN: usize = 66 + CHUNKS * (16_384 + 16);
    let folder = Folder::new();
    for (arguments, input, expected_len) in [
        ("seal -k key", "plain", SEALED_LEN),
        ("open -k key", "sealed", CHUNKS * 16_384),
        ("rekey -k key --new-key key", "sealed", SEALED_LEN),
    ] {
        // A socket, so that a failure is a timeout and not a hang.
        let (mut ours, theirs) = UnixStream::pair().unwrap();
        ours.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        let mut command = folder.vault(arguments);
        let mut child = command.stdin(Stdio::piped()).stdout(OwnedFd::from(theirs)).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(&folder.read(input)[..100_000]).unwrap();
        let outcome = ours.read_exact(&mut vec![0; expected_len]);
        child.kill().and_then(|()| child.wait()).unwrap();
        outcome.expect(arguments);
    }
}
