"""Where a writer's bytes go. A file gets its name only when it is whole, and until then an older one stays as it was."""

from __future__ import annotations

import contextlib
import errno
import io
import os
import re
import secrets
import stat
from typing import Any

TEMPORARY_NAME = re.compile(r"(^|/)\.masked-[0-9a-f]+\.tmp$")
# These name a descriptor that is open already, so a new file in their place would not reach it.
OPEN_STREAM = re.compile(r"/dev/(std(in|out|err)|fd/\d+)|/proc/[^/]+/fd/\d+")


def temporary_name() -> str:
    return f".masked-{secrets.token_hex(12)}.tmp"


def already_exists(path: str) -> OSError:
    return FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), path)


class Destination:
    """The caller's own file, which stays open. If the message is not finished, it opens as truncated."""

    loss = "it opens as truncated"

    def __init__(self, file: Any) -> None:
        self.file = file

    def complete(self) -> None:
        """The last byte has been written."""

    def publish(self) -> None:
        """Gives the complete file its name."""

    def discard(self) -> None:
        """Undoes what can be undone. It may come at any step, and more than once."""


class InPlace(Destination):
    """A file of ours that cannot be replaced, such as a pipe or a device."""

    def complete(self) -> None:
        self.file.close()

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            self.file.close()


class LocalFile(Destination):
    """A temporary file beside the real one, and then a rename."""

    loss = "nothing was stored"

    def __init__(self, path: str, old: os.stat_result | None, is_exclusive: bool) -> None:
        self.path = os.path.realpath(path)
        self.temporary = os.path.join(os.path.dirname(self.path), temporary_name())
        self.replaces = old is not None
        self.is_exclusive = is_exclusive
        # A replacement starts private, since whoever opens it now keeps it open under any later mode.
        mode = 0o666 if old is None else 0o600
        try:
            # With no buffer, a child process has nothing of ours to flush.
            file = io.FileIO(self.temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode))
        except OSError as error:
            raise OSError(error.errno, error.strerror, path) from None
        super().__init__(file)
        if old is not None and os.name == "posix":
            # Only root may give a file away, and some file systems have no owners or modes.
            for owner in [(-1, old.st_gid), (old.st_uid, -1)]:
                with contextlib.suppress(OSError):
                    os.fchown(file.fileno(), *owner)
            with contextlib.suppress(OSError):
                os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))

    def complete(self) -> None:
        if self.replaces:
            # Otherwise a power cut could keep the rename and lose the bytes, and so both versions.
            os.fsync(self.file.fileno())
        self.file.close()

    def publish(self) -> None:
        if not self.is_exclusive:
            return os.replace(self.temporary, self.path)
        try:
            os.link(self.temporary, self.path)
        except FileExistsError:
            raise already_exists(self.path) from None
        except OSError:
            # There are no hard links here. Creating the name claims it, and the rename then replaces only that.
            open(self.path, "xb").close()
            os.replace(self.temporary, self.path)
        self.discard()

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            self.file.close()
        with contextlib.suppress(FileNotFoundError):
            os.unlink(self.temporary)


def local_destination(path: str, is_exclusive: bool) -> Destination:
    if is_exclusive and os.path.lexists(path):
        raise already_exists(path)
    try:
        old = os.stat(path)
    except FileNotFoundError:
        old = None
    is_ordinary = bool(os.path.basename(path)) and not OPEN_STREAM.fullmatch(os.path.abspath(path))
    if not is_ordinary or old is not None and not stat.S_ISREG(old.st_mode):
        # For a folder, this raises the usual error.
        return InPlace(io.FileIO(path, "wb"))
    if old is not None and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    return LocalFile(path, old, is_exclusive)
