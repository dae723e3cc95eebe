# SPDX-License-Identifier: GPL-2.0-or-later
#
# A user of libkctf, with the library's sources under each sanitiser.

LIBRARY_TEST_PROGRAMS := build/asan/use-library build/tsan/use-library
USER_SOURCES := tests/library/use_library.c $(LIBRARY_SOURCES)
USER_WRAP := -Wl,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=strdup

build/asan/use-library: $(USER_SOURCES:%.c=$(CHECKED)/obj/%.o)
	$(call say,LD,$@)$(CC) $(SANITIZE) $^ $(USER_WRAP) -pthread -lz -o $@

# For a guest, since it reads the running kernel.
GUEST_TEST_PROGRAMS += build/asan/read-values
build/asan/read-values: $(patsubst %.c,$(CHECKED)/obj/%.o,tests/library/read_values.c \
	$(LIBRARY_SOURCES))
	$(call say,LD,$@)$(CC) $(SANITIZE) $^ -pthread -lz -o $@

build/tsan/use-library: $(USER_SOURCES) $(wildcard kmod/*/*.h kmod/*/*/*.h tools/libkctf/*.h \
	tools/libkctf/*/*.h) | need-host-tests
	@mkdir -p $(@D)
	$(call say,CC,$@)$(CC) $(CORE_FLAGS) -O1 -g -fsanitize=thread $(filter %.c,$^) \
		$(USER_WRAP) -pthread -lz -o $@
