# SPDX-License-Identifier: GPL-2.0-or-later
"""Has ctftool make an archive for a kernel that has none, and keeps it in the user's cache."""

import contextlib
import errno
import grp
import hashlib
import logging
import os
import pathlib
import pwd
import shutil
import stat
import subprocess
import tempfile
from typing import Callable, Iterator, Optional

from .errors import ArchiveError
from .library import View

logger = logging.getLogger("drgn.kctf")
# The least recently used go first.
MAX_KEPT = 20


def is_dump(descriptor: int) -> bool:
    start = os.pread(descriptor, 18, 0)
    return start.startswith((b"KDUMP   ", b"makedumpfile")) or (
        start.startswith(b"\x7fELF") and start[16:] == b"\4\0")


def open_dumps() -> Iterator[str]:
    """drgn 0.0.31 does not tell a dump's path, but keeps the file open. The newest comes first."""
    for descriptor in sorted(map(int, os.listdir("/proc/self/fd")), reverse=True):
        link = f"/proc/{os.getpid()}/fd/{descriptor}"
        with contextlib.suppress(OSError):
            if stat.S_ISREG(os.fstat(descriptor).st_mode) and is_dump(descriptor):
                path = os.readlink(link)
                yield path if os.path.exists(path) and os.path.samefile(path, link) else link


def is_own_group(group: int) -> bool:
    """Some systems give each user a group of that name, and let it write the user's files."""
    with contextlib.suppress(KeyError):
        entry = grp.getgrgid(group)
        return entry.gr_name == pwd.getpwuid(os.geteuid()).pw_name and not entry.gr_mem
    return False


def is_out_of_others_reach(path: str) -> bool:
    """No other user can change where it leads. Its last parts need not exist."""
    for part in [pathlib.Path(path), *pathlib.Path(path).parents]:
        if not os.path.lexists(part):
            continue
        status = part.lstat()
        others = 0 if is_own_group(status.st_gid) else stat.S_IWGRP
        if status.st_uid not in (0, os.geteuid()):
            return False
        if part.is_symlink():
            if not part.exists() or not is_out_of_others_reach(str(part.resolve())):
                return False
        elif status.st_mode & (others | stat.S_IWOTH) and not status.st_mode & stat.S_ISVTX:
            return False
    return True


def find_cache() -> Optional[str]:
    """Under sudo, the environment may still name another user's directories."""
    bases = [os.environ.get("XDG_CACHE_HOME", ""), os.path.expanduser("~/.cache")]
    with contextlib.suppress(KeyError):
        bases.append(os.path.join(pwd.getpwuid(os.geteuid()).pw_dir, ".cache"))
    for base in filter(os.path.isabs, bases):
        directory = os.path.join(base, "kctf/archives")
        with contextlib.suppress(OSError):
            if is_out_of_others_reach(directory):
                os.makedirs(directory, 0o700, exist_ok=True)
                status = os.stat(directory)
                if (is_out_of_others_reach(directory) and status.st_uid == os.geteuid() and
                        not status.st_mode & 0o77):
                    return directory
    return None


def name_for(build_id: bytes, facts: bytes, files: list[str]) -> str:
    """A dump can claim any build ID, and has only its own modules. So each gets its own archive."""
    identities = [(each.st_dev, each.st_ino, each.st_size, each.st_mtime_ns)
                  for each in map(os.stat, files)]
    digest = hashlib.sha256(facts + repr(identities).encode()).hexdigest()
    return f"{build_id[:32].hex()}-{digest[:16]}.ctfa"


def prune(cache: str) -> None:
    with contextlib.suppress(OSError):
        kept = sorted(pathlib.Path(cache).glob(f"*-{'[0-9a-f]' * 16}.ctfa"), key=os.path.getmtime,
                      reverse=True)
        for each in kept[MAX_KEPT:]:
            os.unlink(each)


def run_ctftool(command: list[str]) -> None:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, text=True, errors="replace", umask=0o77)
    except OSError as error:
        raise ArchiveError(error.errno, f"{command[0]}: {error.strerror}") from None
    if done.returncode:
        raise ArchiveError(errno.ENODATA, done.stderr.strip() or "ctftool was killed")
    for line in done.stderr.splitlines():
        logger.warning("%s", line)


def make_archive(dump: Optional[str], build_id: bytes, facts: bytes,
                 open_file: Callable[[str], View]) -> View:
    """For the running kernel if there is no dump. open_file() checks that it is of that kernel."""
    ctftool = shutil.which("ctftool")
    if not ctftool:
        raise ArchiveError(errno.ENOENT, "ctftool could make an archive, but it is not installed")
    cache, name = find_cache(), name_for(build_id, facts, [ctftool, dump] if dump else [ctftool])
    command = [ctftool, "build", *(["--core", dump] if dump else []), "-o"]

    def open_or_make(path: str, fate: str) -> View:
        with contextlib.suppress(OSError):
            os.utime(path)
            return open_file(path)
        logger.warning("making an archive of types from %s; %s",
                       "the dump" if dump else "the running kernel", fate)
        run_ctftool([*command, path])
        prune(os.path.dirname(path))
        return open_file(path)

    if cache:
        return open_or_make(os.path.join(cache, name), f"it is kept in {cache}")
    with tempfile.TemporaryDirectory() as scratch:
        return open_or_make(os.path.join(scratch, name),
                            "it is not kept, since the user's cache is not private")
