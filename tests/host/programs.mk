# SPDX-License-Identifier: GPL-2.0-or-later
#
# The programs that the tests drive.

HOST_TEST_PROGRAMS := $(addprefix build/asan/,ctftool ask damage)
GUEST_TEST_PROGRAMS := build/ctftool build/asan/ctftool build/asan/ask \
	build/compare-with-libbpf build/compare-with-libctf build/link-with-libctf

CORE_ASAN := $(CORE_SOURCES:%.c=build/asan/obj/%.o)
READER_SOURCES := $(CORE_SOURCES) $(addprefix tools/ctftool/,input.c file.c message.c)

$(HOST_TEST_PROGRAMS) $(patsubst %.c,build/obj/%.o,$(wildcard tests/host/*.c)): | need-host-tests

build/asan/ask: $(patsubst %.c,build/asan/obj/%.o,tests/host/ask.c $(READER_SOURCES))
	$(call say,LD,$@)$(CC) $(SANITIZE) $^ $(TOOL_LIBS) -o $@

build/asan/damage: $(addprefix build/asan/obj/tests/host/,damage.o exercise.o) $(CORE_ASAN)
	$(call say,LD,$@)$(CC) $(SANITIZE) $^ -Wl,--wrap=calloc,--wrap=reallocarray -lz -o $@

build/compare-with-libctf: \
	$(patsubst %.c,build/obj/%.o,tests/host/compare_with_libctf.c $(READER_SOURCES))
	$(call say,LD,$@)$(CC) $(CFLAGS) $^ $(TOOL_LIBS) -lctf -o $@

build/link-with-libctf: build/obj/tests/host/link_with_libctf.o
	$(call say,LD,$@)$(CC) $(CFLAGS) $^ -lctf -o $@

build/compare-with-libbpf: \
	$(patsubst %.c,build/obj/%.o,tests/host/compare_with_libbpf.c $(READER_SOURCES))
	$(call say,LD,$@)$(CC) $(CFLAGS) $^ $(TOOL_LIBS) -o $@
