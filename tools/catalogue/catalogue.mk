# SPDX-License-Identifier: GPL-2.0-or-later
#
# The catalogue of declarations: how it is made, and how it gets into ctftool.

CATALOGUE := tools/catalogue/linux.txt
# SERIES=7.4 adds to these.
CATALOGUED = $(shell sed -n 's/^series \([0-9]*\.[0-9]*\).*/\1/p' $(CATALOGUE))

.PHONY: catalogue

build/catalogue.xz: $(CATALOGUE) | need-tools
	@mkdir -p $(@D)
	$(call say,XZ,$@)xz --threads=1 --stdout $< >$@

$(addsuffix /tools/ctftool/builder/catalogue/entries.o,build/obj $(CHECKED)/obj build/arm64/obj): \
	build/catalogue.xz

build/observe: build/obj/tools/catalogue/observe.o \
	$(patsubst %.c,build/obj/%.o,$(filter-out %/main.c,$(TOOL_SOURCES)))
	$(call say,LD,$@)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(TOOL_LIBS) -o $@

catalogue: build/observe need-guest
	@$(PYTHON) tools/catalogue/merge.py $(CATALOGUE) $(CATALOGUED) $(SERIES)
