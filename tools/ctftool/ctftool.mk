# SPDX-License-Identifier: GPL-2.0-or-later
#
# User-space builds of the core and ctftool: build/ for users, and build/asan/
# under the sanitisers, for the tests.

CHECKED := build/asan
TOOL_PACKAGES := capstone glib-2.0 json-c libarchive libbpf libdw libelf libkdumpfile libaddrxlat zlib

CORE_SOURCES := $(wildcard kmod/core/*.c kmod/core/*/*.c)
FILES_SOURCES := $(wildcard tools/libkctf/files/*.c)
LIBRARY_SOURCES := $(CORE_SOURCES) $(wildcard tools/libkctf/*.c tools/libkctf/*/*.c)
TOOL_SOURCES := $(LIBRARY_SOURCES) \
	$(wildcard tools/ctftool/*.c tools/ctftool/*/*.c tools/ctftool/*/*/*.c)

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wmissing-prototypes -Wshadow -Wno-unused-parameter \
	-Wno-missing-field-initializers -Wno-sign-compare
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all \
	-fno-omit-frame-pointer

# The core is kernel code, and relies on the kernel's aliasing rules.
CORE_FLAGS := -std=gnu11 -fno-strict-aliasing -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Ikmod \
	-Ikmod/include/linux -Itools
# GLib then does not warn of what it has deprecated since, whose successors Debian 12 lacks.
OLDEST_GLIB := -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68
# pkg-config runs in the recipe, after the packages have been installed.
HOST_FLAGS = -Itools/ctftool $(CORE_FLAGS) $(OLDEST_GLIB) -DKCTF_VERSION='"$(VERSION)"' \
	$$(pkg-config --cflags $(TOOL_PACKAGES) | sed 's/-I/-isystem /g') $(CPPFLAGS)
TOOL_LIBS = $$(pkg-config --libs $(TOOL_PACKAGES))

build/obj/%.o: %.c | need-tools
	@mkdir -p $(@D)
	$(call say,CC,$<)$(CC) $(HOST_FLAGS) $(WARNINGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(CHECKED)/obj/%.o: %.c | need-tools
	@mkdir -p $(@D)
	$(call say,CC,$< (sanitised))$(CC) $(HOST_FLAGS) $(WARNINGS) $(SANITIZE) -MMD -MP -c $< -o $@

build/ctftool: $(patsubst %.c,build/obj/%.o,$(TOOL_SOURCES))
	$(call say,LD,$@)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(TOOL_LIBS) -o $@

$(CHECKED)/ctftool: $(patsubst %.c,$(CHECKED)/obj/%.o,$(TOOL_SOURCES))
	$(call say,LD,$@)$(CC) $(SANITIZE) $^ $(TOOL_LIBS) -o $@

-include $(shell find build/obj $(CHECKED) -name '*.d' 2>/dev/null)
