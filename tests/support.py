# SPDX-License-Identifier: GPL-2.0-or-later
"""What host and guest tests share."""

import functools
import os
import pathlib
import subprocess
import tempfile
import threading
import unittest

ROOT = pathlib.Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
# The programs under the sanitisers, unless make coverage has others.
CHECKED = BUILD / os.environ.get("KCTF_CHECKED", "asan")
# The emulator for each foreign machine that the core is built for.
MACHINES = {"i686": ["qemu-i386"], "s390x": ["qemu-s390x"]}

under_test = threading.local()
os.environ["LSAN_OPTIONS"] = f"suppressions={ROOT}/tests/leaks.txt:print_suppressions=0"


def once(function):
    """As functools.cache, but a second thread waits for the first one's result."""
    cached, locks = functools.cache(function), {}

    @functools.wraps(function)
    def call(*arguments):
        with locks.setdefault(arguments[:1], threading.RLock()):
            return cached(*arguments)
    return call


def core_program(name):
    """The command for a program of the core alone, on the machine under test."""
    machine = getattr(under_test, "machine", "")
    return [*MACHINES.get(machine, []), BUILD / machine / name if machine else CHECKED / name]


def mutation():
    """How damage is to change bytes. Under emulation, a sample still changes every byte."""
    return "sample" if getattr(under_test, "machine", "") else "mutate"


def run(*command, **options):
    """Returns the output of a command that must succeed."""
    options.setdefault("text", True)
    done = subprocess.run([str(word) for word in command],
                          capture_output=True, **options)
    if done.returncode:
        raise AssertionError(f"{command} gave status {done.returncode}:\n"
                             f"{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def from_cache(script, *arguments):
    """Runs a script of tests/guest that prints a cached path; its progress stays visible."""
    return pathlib.Path(subprocess.run(
        [ROOT / "tests/guest" / script, *arguments], check=True, stdout=subprocess.PIPE,
        text=True).stdout.strip())


def with_installed(scratch, release, debug, headers, command):
    """Wraps a command so that it sees a kernel's debug files and headers as installed."""
    for name in "debug", "modules":
        (scratch / "upper" / name).mkdir(parents=True, exist_ok=True)
    return ["unshare", "--map-root-user", "--mount", "sh", "-ec", f"""
        mount -t overlay -o lowerdir={scratch}/upper:/usr/lib none /usr/lib
        mount --bind {debug} /usr/lib/debug
        mount -t tmpfs none /lib/modules
        mkdir /lib/modules/{release} && ln -s {headers} /lib/modules/{release}/build
        exec "$@"
        """, "sh", *command]


def ctftool(*arguments, **options):
    options.setdefault("text", True)
    return subprocess.run([CHECKED / "ctftool", *map(str, arguments)],
                          capture_output=True, timeout=300, **options)


def ask(path, queries, *parent):
    """Maps each "MODULE/QUESTION/QUERY" to its text, or its errno's name."""
    queries = list(queries)
    replies = run(*core_program("ask"), path, *parent,
                  input="".join(f"{query}\n" for query in queries),
                  errors="replace").split("\0")
    assert len(replies) == len(queries) + 1
    return {query: reply[1:].removesuffix("\n")
            for query, reply in zip(queries, replies)}


def without_comments(text):
    """C text on one line, so that tests do not depend on its columns."""
    pieces = (piece.rpartition("*/")[2] for piece in text.split("/*"))
    return " ".join(" ".join(pieces).split())


class Cases(unittest.TestCase):
    maxDiff = None
    reporter = None

    def setUp(self):
        directory = tempfile.TemporaryDirectory(prefix="kctf-")
        self.addCleanup(directory.cleanup)
        self.dir = pathlib.Path(directory.name)

    def write(self, name, contents):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(contents, str):
            contents = contents.encode()
        path.write_bytes(contents)
        return path

    def compile(self, source, name="types", *flags):
        """Returns an object with the CTF of every type in the source."""
        path = self.write(f"{name}.c", source)
        run("gcc", "-w", "-gctf", "-fno-eliminate-unused-debug-types", *flags,
            "-c", path, "-o", path.with_suffix(".o"))
        return path.with_suffix(".o")

    def assert_answers(self, path, expected, module="", *parent):
        """Checks {"QUESTION/QUERY": answer}; C text goes without comments."""
        replies = ask(path, (f"{module}/{query}" for query in expected), *parent)
        got = {query: without_comments(reply) if ";" in reply else reply
               for query, reply in zip(expected, replies.values())}
        wrong = [f"{query}: got {got[query]!r}, expected {str(answer)!r}"
                 for query, answer in expected.items()
                 if got[query] != str(answer)]
        self.assertTrue(expected)
        if wrong:
            self.fail(f"{len(wrong)} of {len(expected)} are wrong:\n" +
                      "\n".join(wrong[:20]))

    def assert_refused(self, path, message, *arguments):
        done = ctftool("-f", path, *arguments, "sizeof", "int")
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        self.assertRegex(done.stderr, rf"\Actftool: [^\n]*{message}[^\n]*\n\Z")
