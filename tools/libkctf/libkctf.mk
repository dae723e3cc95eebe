# SPDX-License-Identifier: GPL-2.0-or-later
#
# The shared library.

# It changes only if a program that was linked with an earlier release could not run.
SONAME := libkctf.so.1
LIBRARY_MAP := tools/libkctf/libkctf.map

build/pic/%.o: %.c | need-tools
	@mkdir -p $(@D)
	$(call say,CC,$< (library))$(CC) $(CORE_FLAGS) $(CPPFLAGS) $(WARNINGS) $(CFLAGS) \
		-fPIC -fno-semantic-interposition -MMD -MP -c $< -o $@

build/$(SONAME): $(LIBRARY_SOURCES:%.c=build/pic/%.o) $(LIBRARY_MAP)
	$(call say,LD,$@)$(CC) $(CFLAGS) $(LDFLAGS) -shared -pthread $(filter %.o,$^) -lz -o $@ \
		-Wl,-soname,$(SONAME),--version-script,$(LIBRARY_MAP),--no-undefined

build/libkctf.so: build/$(SONAME)
	@ln -sf $(SONAME) $@

-include $(shell find build/pic -name '*.d' 2>/dev/null)
