# SPDX-License-Identifier: GPL-2.0-or-later
"""A few headers, and a makefile that takes the same commands as a kernel's."""

from host.dwarf_cases import RELEASE

MAKEFILE = """
include options
obj := $(M)
include $(M)/Kbuild
probe.i probe.o: %: $(obj)/% ;
$(obj)/probe.i: FORCE
\t$(CC) -nostdinc -Iinclude $(KBUILD_CPPFLAGS) $(ccflags-y) -E $(obj)/probe.c -o $@
$(obj)/probe.o: FORCE
\t$(CC) -nostdinc -Iinclude -O2 $(ccflags-y) -c $(obj)/probe.c -o $@
FORCE:
"""


def fake_headers(test, headers, release=RELEASE, version="#1 SMP", is_clang=False):
    """Takes {name in linux/: text}, and returns the directory."""
    for name, text in {
            "Makefile": MAKEFILE, "options": "CONFIG_CC_IS_CLANG := y\n" * is_clang,
            "include/generated/autoconf.h": "#define CONFIG_CC_IS_CLANG 1\n" * is_clang,
            "include/generated/utsrelease.h": f'#define UTS_RELEASE "{release}"\n',
            "include/generated/utsversion.h": f'#define UTS_VERSION "{version}"\n',
            **{f"include/linux/{name}": text for name, text in headers.items()}}.items():
        test.write(f"headers/{name}", text)
    return test.dir / "headers"
