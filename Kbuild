# SPDX-License-Identifier: GPL-2.0-or-later

obj-m += kctf.o

kctf-glue := main ctffs file identity registry rescan source sysfs
kctf-core := answer archive arrays build_id chains compare cover declare \
	decode define details dict elf_file enums error fields index inflate \
	layer names path query scan spelling text type validate

kctf-y := $(kctf-glue:%=kmod/%.o) $(kctf-core:%=kmod/core/%.o)

subdir-ccflags-y += -I$(src)/kmod/include
ccflags-y += '-Dpr_fmt(fmt)=KBUILD_MODNAME ": " fmt'

# Only the guest harness asks for the test modules.
obj-$(KCTF_TESTS) += tests/kunit/
