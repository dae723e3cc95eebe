# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool build from kernel images, in each wrapper that they boot in."""

import gzip
import lzma
import re
import struct

from host import btf_writer as btf
from host.btf_writer import Btf, elf_with
from support import Cases, ctftool, run

RELEASE = "6.99.0-test"
BANNER = f"Linux version {RELEASE} (me)"


def zstd(data):
    """As Kbuild runs it, which asks the reader for the largest window."""
    return run("zstd", "-22", "--ultra", "--single-thread", input=data, text=False)


COMPRESSORS = {"gzip": gzip.compress, "zstd": zstd, "xzkern": lzma.compress,
               "lzma": lambda data: lzma.compress(data, lzma.FORMAT_ALONE)}


def size_after(method):
    return b"" if method == "gzip" else struct.pack("<I", 12345)


def bzimage(method, packed):
    payload = packed + size_after(method)
    header = bytearray(1024)
    header[0x1f1] = 1
    header[0x202:0x206] = b"HdrS"
    struct.pack_into("<II", header, 0x248, 7, len(payload))
    return header + bytes(7) + payload + b"rest"


def zboot(method, packed):
    header = struct.pack("<4s4sII8x32s", b"MZ", b"zimg", 200, len(packed), method.encode())
    return header.ljust(200, b"\0") + packed + size_after(method) + b"rest"


def note(owner, kind, data, order="<"):
    def padded(text):
        return text + bytes(-len(text) % 4)

    return (struct.pack(f"{order}III", len(owner) + 1, len(data), kind) +
            padded(owner + b"\0") + padded(data))


class Images(Cases):
    def setUp(self):
        super().setUp()
        self.types = Btf()
        long = self.types.integer("long int", 8)
        self.types.add(btf.STRUCT, "core", 16, ("a", long, 0), ("b", long, 64))
        self.output = self.dir / "out.ctfa"

    def elf(self):
        return elf_with(self, "vmlinux", {".BTF": self.types.pack()},
                        f'char banner[] = "{BANNER}";').read_bytes()

    def flat(self, *parts, order="<"):
        """An arm64 Image."""
        header = struct.pack("<56x4s4x", b"ARM\x64")
        return b"".join([header, *parts, b"\x9f\xeb" * 99, self.types.pack(order=order),
                         BANNER.encode(), bytes(9)])

    def efi_program(self, **sections):
        """Binutils writes the PE file."""
        arguments = []
        for number, (name, contents) in enumerate(sections.items(), 1):
            arguments += ["--add-section", f".{name}={self.write(name, contents)}",
                          "--set-section-flags", f".{name}=alloc,load,data",
                          "--change-section-vma", f".{name}={number << 20}"]
        run("objcopy", "-I", "binary", "-O", "pei-x86-64", "--strip-all", *arguments,
            self.write("stub", "stub"), self.dir / "program.efi")
        return (self.dir / "program.efi").read_bytes()

    def uki(self, kernel):
        """The initrd has more BTF than the kernel, to mislead a search of the whole file."""
        other = Btf()
        other.integer("x" * 200, 8)
        return self.efi_program(initrd=other.pack(), linuxx=b"no kernel", linux=kernel)

    def build(self, image):
        return ctftool("build", "--image", self.write("image", image), "-o", self.output)

    def archive_of(self, image):
        done = self.build(image)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return self.output.read_bytes()

    def test_every_wrapper_gives_the_archive_of_the_bare_kernel(self):
        for kernel, wrap in (self.elf(), bzimage), (self.flat(), zboot):
            expected = self.archive_of(kernel)
            self.assert_answers(self.output, {"offsetof/core.b": 8})
            self.assertIn(RELEASE.encode(), expected)
            images = {"UKI": self.uki(kernel), "compressed UKI": gzip.compress(self.uki(kernel))}
            for method, compress in COMPRESSORS.items():
                packed = compress(kernel)
                images |= {method: packed, f"{method} in a UKI": self.uki(packed),
                           f"{method}, wrapped": wrap(method, packed),
                           f"{method}, wrapped in a UKI": self.uki(wrap(method, packed))}
            for name, image in images.items():
                with self.subTest(name, wrapper=wrap.__name__):
                    self.assertEqual(self.archive_of(image), expected)

    def test_a_bad_image_is_refused_with_its_cause(self):
        flat = self.flat()
        packed, lzo = gzip.compress(flat), b"\x89LZO\0\r\n\x1a\n" + bytes(99)
        uki, program, deep = self.uki(flat), self.efi_program(text=flat), flat
        for _ in range(9):
            deep = zboot("gzip", gzip.compress(deep))
        for number, (image, cause) in enumerate([
                (zboot("gzip", packed)[:20], "image is truncated"),
                (zboot("gzip", packed)[:-20], "image is truncated"),
                (bzimage("gzip", packed)[:0x210], "image is truncated"),
                (bzimage("gzip", packed)[:-20], "image is truncated"),
                (uki[:uki.index(b".linux")], "image is truncated"),
                (uki[:uki.index(flat) + 99], "image is truncated"),
                (program[:program.index(flat) + 99], "image is truncated"),
                (self.uki(zboot("gzip", packed)[:-20]), "image is truncated"),
                (zboot("gzip", packed[:-20]), "compressed data is corrupt or truncated"),
                (zboot("brotli", b"unknown" * 9), 'cannot read its compression, "brotli"'),
                (bzimage("brotli", b"unknown" * 9), "cannot read its compression"),
                (zboot("lzo", lzo), "with LZO"), (bzimage("lzo", lzo), "with LZO"),
                (lzo, "with LZO"), (deep, "wrapped more than 8 times"),
                (self.uki(b"text"), "no BTF found")]):
            with self.subTest(number):
                done = self.build(image)
                self.assertEqual(done.returncode, 2)
                self.assertRegex(done.stderr, rf"\Actftool: \S*image: .*{cause}.*\n\Z")
                self.assertFalse(self.output.exists())

    def test_a_flat_image_names_its_machine(self):
        self.archive_of(self.flat())
        self.assertRegex(run("readelf", "-h", self.output), "Machine: +AArch64")
        self.archive_of(self.flat().replace(b"ARM", b"???"))
        self.assertRegex(run("readelf", "-h", self.output), "Machine: +None")

    def test_a_flat_image_gives_its_own_build_id_or_none(self):
        own, other = bytes(range(20)), bytes(range(100, 120))
        for order in "<>":
            ours, theirs = (note(b"GNU", 3, data, order) for data in (own, other))
            salt = note(b"Linux", 0x100, b"salt\0", order)
            lto = note(b"Linux", 0x101, bytes(4), order)
            vdso, module, gap = theirs + salt, theirs + salt + lto, bytes(24)
            for name, (runs, expected) in {
                    "between vDSOs": ([vdso, ours + lto + salt, vdso], [own.hex()]),
                    "last of its notes": ([vdso, lto + salt + ours, vdso], [own.hex()]),
                    "only a vDSO has one": ([vdso, salt + lto, vdso], []),
                    "no LTO note": ([vdso, ours + salt], []),
                    "two in the run": ([ours + lto + theirs], []),
                    "an embedded module": ([module, ours + lto], [])}.items():
                with self.subTest(name, order=order):
                    self.archive_of(self.flat(gap.join(runs), order=order))
                    info = ctftool("-f", self.output, "info").stdout
                    self.assertIn(RELEASE, info)
                    self.assertEqual(re.findall("[0-9a-f]{40}", info), expected)
