# SPDX-License-Identifier: GPL-2.0-or-later
"""What the plugin raises.

Scripts take a KeyError for proof that a kernel has no such name, and go on to what older
kernels need. So a name that DWARF would find does not give one.
"""


class ArchiveError(OSError):
    """The types could not be opened or read. Its errno is libkctf's."""

    def __str__(self) -> str:
        return str(self.strerror)

    def copy(self) -> "ArchiveError":
        """To keep, or to raise again: a traceback would keep every caller's variables."""
        return ArchiveError(self.errno, self.strerror)


class AmbiguousNameError(ValueError):
    """Several different things have the name. The message says how to choose one."""


class MissingTypeError(LookupError):
    """The kernel has the symbol, but the archive has no type for it."""
