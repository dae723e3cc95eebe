# SPDX-License-Identifier: GPL-2.0-or-later
"""libkctf, as Python objects. This is the only file that knows its structs and functions."""

import ctypes
import enum
import errno
import functools
import os
from ctypes import (POINTER, c_bool, c_char_p, c_int, c_int64, c_size_t, c_uint, c_uint8,
                    c_uint32, c_uint64, c_void_p)
from typing import Any, Callable, Iterator, NamedTuple, Optional, TypeVar, Union

from .errors import ArchiveError

SONAME = "libkctf.so.1"
SIGNED, BOOL = 0x1, 0x4

Kind = enum.IntEnum(
    "Kind", "UNKNOWN VOID INTEGER FLOAT POINTER ARRAY FUNCTION STRUCT UNION ENUM FORWARD "
    "TYPEDEF VOLATILE CONST RESTRICT ATOMIC", start=0)
Result = TypeVar("Result", bound=ctypes.Structure)


class Sources(enum.IntFlag):
    BTF = 0x1
    DWARF = 0x2
    HEADERS = 0x4


class Build(NamedTuple):
    """Of a kernel, which has a release, or of a module."""

    id: bytes
    release: str = ""
    is_out_of_tree: bool = False


def text_of(raw: bytes) -> str:
    return raw.decode(errors="replace")


def checked(result: int, subject: Union["Type", str]) -> int:
    """Takes what a call returned, and the type or the name that it was about."""
    if result >= 0:
        return result
    name = subject if isinstance(subject, str) else subject.name
    what = f"'{name}'" if name else "a type without a name"
    if result == -errno.EOVERFLOW:
        raise ArchiveError(-result, f"the types do not record {what} truly: a size, an offset or "
                           "an enumerator overflowed in the compiler's CTF or in BTF; make the "
                           "archive from DWARF")
    raise ArchiveError(-result, f"libkctf cannot read {what}: {os.strerror(-result)}")


def extended(value: int, is_signed: bool) -> int:
    return c_int64(value).value if is_signed else value


class Place(ctypes.Structure):
    _fields_ = [("flatten", c_bool), ("depth", c_uint8), ("position", c_uint32 * 16)]


def iterate(function: Callable[..., int], result: Callable[[], Any], subject: Union["Type", str],
            *arguments: object) -> Iterator[Any]:
    place = Place()
    while checked(function(*arguments, place, found := result()), subject):
        yield found


class Type(ctypes.Structure):
    """Whoever keeps one must also keep the View that it came from."""

    _fields_ = [("view", c_void_p), ("private", c_uint32 * 6)]

    @property
    def kind(self) -> Kind:
        return Kind(library().kctf_type_kind(self))

    @property
    def forward_tag(self) -> Kind:
        return Kind(library().kctf_forward_tag(self))

    @property
    def name(self) -> str:
        return text_of(library().kctf_type_name(self))

    @property
    def source(self) -> str:
        return text_of(library().kctf_symbol_source(self))

    @property
    def identity(self) -> int:
        return int(library().kctf_type_identity(self))

    @property
    def size(self) -> int:
        return checked(library().kctf_type_size(self), self)

    @property
    def encoding(self) -> int:
        return checked(library().kctf_type_encoding(self), self)

    @property
    def length(self) -> int:
        return checked(library().kctf_array_length(self), self)

    @property
    def target(self) -> "Type":
        checked(library().kctf_type_target(self, target := Type()), self)
        return target

    @property
    def resolved(self) -> "Type":
        resolved: Type = library().kctf_type_resolve(self)
        return resolved

    def is_same(self, other: "Type") -> bool:
        return bool(library().kctf_types_same(self, other))

    def members(self) -> list["Member"]:
        return list(iterate(library().kctf_next_member, Member, self, self))

    def enumerators(self) -> list["Enumerator"]:
        return list(iterate(library().kctf_next_enumerator, Enumerator, self, self))

    def parameters(self) -> tuple[list[tuple["Type", str]], bool]:
        """Also returns whether more arguments may follow."""
        is_variadic, name, found = c_bool(), c_char_p(), []
        for index in range(checked(library().kctf_function_arity(self, is_variadic), self)):
            checked(library().kctf_function_param(self, index, parameter := Type(), name), self)
            found.append((parameter, text_of(name.value or b"")))
        return found, is_variadic.value


class Member(ctypes.Structure):
    _fields_ = [("type", Type), ("name", c_char_p), ("bit_offset", c_uint64),
                ("bit_size", c_uint64), ("is_bitfield", c_bool)]


class Enumerator(ctypes.Structure):
    _fields_ = [("type", Type), ("name", c_char_p), ("value", c_uint64), ("is_signed", c_bool)]


class Constant(ctypes.Structure):
    _fields_ = [("value", c_uint64), ("is_signed", c_bool), ("is_macro", c_bool)]


class Definition(ctypes.Structure):
    _fields_ = [("type", Type), ("anchor", c_char_p), ("distance", c_int64)]


class KernelSymbol(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("address", c_uint64), ("size", c_uint64),
                ("is_sized", c_bool), ("is_code", c_bool), ("is_percpu", c_bool),
                ("is_freed", c_bool), ("is_global", c_bool), ("is_weak", c_bool)]


class RawBuild(ctypes.Structure):
    _fields_ = [("release", c_char_p), ("id", c_char_p), ("id_size", c_size_t),
                ("is_out_of_tree", c_bool)]


# Each function's result, and then its parameters.
PROTOTYPES: dict[str, list[Any]] = {
    "dict_open": [c_void_p, c_char_p, c_char_p],
    "dict_open_kernel": [c_void_p, c_char_p, POINTER(RawBuild)],
    "dict_open_module": [c_void_p, c_void_p, c_char_p, POINTER(RawBuild)],
    "dict_open_module_file": [c_void_p, c_void_p, c_char_p, POINTER(RawBuild)],
    "open_error": [c_char_p],
    "dict_put": [None, c_void_p],
    "dict_file": [c_char_p, c_void_p],
    "dict_sources": [c_uint, c_void_p],
    "dict_pointer_size": [c_uint, c_void_p],
    "find_type": [c_int, c_void_p, c_char_p, POINTER(Type)],
    "find_enumerator": [c_int, c_void_p, c_char_p, POINTER(Enumerator)],
    "find_constant": [c_int, c_void_p, c_char_p, POINTER(Constant)],
    "constant_size": [c_int, c_void_p, c_char_p],
    "next_module": [c_int, c_void_p, POINTER(Place), POINTER(c_char_p)],
    "next_definition": [c_int, c_void_p, c_char_p, POINTER(Place), POINTER(Definition)],
    "symbols_open": [c_void_p, c_void_p, c_char_p],
    "symbols_close": [None, c_void_p],
    "next_kernel_symbol": [c_int, c_void_p, c_char_p, POINTER(Place), POINTER(KernelSymbol)],
    "next_kernel_symbol_at": [c_int, c_void_p, c_uint64, POINTER(Place), POINTER(KernelSymbol)],
    "next_member": [c_int, Type, POINTER(Place), POINTER(Member)],
    "next_enumerator": [c_int, Type, POINTER(Place), POINTER(Enumerator)],
    "type_kind": [c_int, Type],
    "forward_tag": [c_int, Type],
    "type_name": [c_char_p, Type],
    "symbol_source": [c_char_p, Type],
    "type_identity": [c_uint64, Type],
    "type_size": [c_int64, Type],
    "type_encoding": [c_int, Type],
    "array_length": [c_int64, Type],
    "type_target": [c_int, Type, POINTER(Type)],
    "type_resolve": [Type, Type],
    "types_same": [c_bool, Type, Type],
    "function_arity": [c_int, Type, POINTER(c_bool)],
    "function_param": [c_int, Type, c_uint, POINTER(Type), POINTER(c_char_p)],
}


@functools.cache
def library() -> ctypes.CDLL:
    try:
        loaded = ctypes.CDLL(SONAME, use_errno=True)
    except OSError as error:
        raise ArchiveError(errno.ELIBACC, f"cannot load libkctf: {error}") from None
    for name, (result, *parameters) in PROTOTYPES.items():
        function = getattr(loaded, f"kctf_{name}")
        function.restype, function.argtypes = result, parameters
    return loaded


def raw_path(path: Optional[str]) -> Optional[bytes]:
    return None if path is None else os.fsencode(path)


def raw_build(build: Optional[Build]) -> Optional[RawBuild]:
    if build is None:
        return None
    return RawBuild(os.fsencode(build.release), build.id, len(build.id), build.is_out_of_tree)


class View:
    """The types that one module sees. A build of None is the one that is running."""

    def __init__(self, handle: Optional[int]) -> None:
        self.handle, self.put = handle, library().kctf_dict_put
        if not handle:
            raise ArchiveError(ctypes.get_errno(), text_of(library().kctf_open_error()))
        self.file = os.fsdecode(library().kctf_dict_file(handle))
        self.sources = Sources(library().kctf_dict_sources(handle))
        self.pointer_size = int(library().kctf_dict_pointer_size(handle))

    def __del__(self) -> None:
        self.put(self.handle)

    @classmethod
    def open(cls, path: Optional[str]) -> "View":
        return cls(library().kctf_dict_open(raw_path(path), None))

    @classmethod
    def open_kernel(cls, path: Optional[str], build: Optional[Build]) -> "View":
        return cls(library().kctf_dict_open_kernel(raw_path(path), raw_build(build)))

    def open_module(self, name: str, build: Optional[Build]) -> "View":
        return View(library().kctf_dict_open_module(self.handle, name.encode(), raw_build(build)))

    def open_module_file(self, path: str, build: Build) -> "View":
        return View(library().kctf_dict_open_module_file(self.handle, raw_path(path),
                                                         raw_build(build)))

    def modules(self) -> list[str]:
        return [text_of(name.value)
                for name in iterate(library().kctf_next_module, c_char_p, self.file, self.handle)]

    def find_all(self, function: Callable[..., int], result: type[Result],
                 name: str) -> list[Result]:
        """Where the name has different definitions, the one at index 0 is NAME___1."""
        status = function(self.handle, name.encode(), found := result())
        if -status in (errno.ENOENT, errno.EINVAL):
            return []
        if status != -errno.ENOTUNIQ:
            checked(status, name)
            return [found]
        namesakes: list[Result] = []
        while another := self.find_all(function, result, f"{name}___{len(namesakes) + 1}"):
            namesakes += another
        return namesakes

    def types(self, name: str) -> list[Type]:
        return self.find_all(library().kctf_find_type, Type, name)

    def enumerators(self, name: str) -> list[Enumerator]:
        return self.find_all(library().kctf_find_enumerator, Enumerator, name)

    def macro(self, name: str) -> Optional[tuple[int, int, bool]]:
        """Returns its value, its size and whether it is signed."""
        for found in self.find_all(library().kctf_find_constant, Constant, name):
            if found.is_macro:
                size = checked(library().kctf_constant_size(self.handle, name.encode()), name)
                return extended(found.value, found.is_signed), size, found.is_signed
        return None

    def definitions(self, name: str) -> list[Definition]:
        return list(iterate(library().kctf_next_definition, Definition, name, self.handle,
                            name.encode()))


class Symbols:
    """vmlinux's symbols. Whoever keeps a KernelSymbol must also keep this."""

    def __init__(self, view: View, vmcoreinfo: bytes) -> None:
        self.view, self.close = view, library().kctf_symbols_close
        self.handle = library().kctf_symbols_open(view.handle, vmcoreinfo)
        if not self.handle:
            raise ArchiveError(ctypes.get_errno(), text_of(library().kctf_open_error()))

    def __del__(self) -> None:
        self.close(self.handle)

    def named(self, name: Optional[str]) -> Iterator[KernelSymbol]:
        """None stands for every name."""
        return iterate(library().kctf_next_kernel_symbol, KernelSymbol, self.view.file,
                       self.handle, None if name is None else name.encode())

    def at(self, address: int) -> Iterator[KernelSymbol]:
        return iterate(library().kctf_next_kernel_symbol_at, KernelSymbol, self.view.file,
                       self.handle, address)
