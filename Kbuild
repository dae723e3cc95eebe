# SPDX-License-Identifier: GPL-2.0-or-later

obj-m += kctf.o

kctf-glue := main file registry sysfs ctffs
kctf-core := answer archive arrays chains compare cover declare decode define \
	dict elf_file enums error fields index inflate layer names path query \
	scan spelling text type validate

kctf-y := $(kctf-glue:%=kmod/%.o) $(kctf-core:%=kmod/core/%.o)

subdir-ccflags-y += -I$(src)/kmod/include
ccflags-y += '-Dpr_fmt(fmt)=KBUILD_MODNAME ": " fmt'

# Only the guest harness asks for the test modules.
obj-$(KCTF_TESTS) += tests/kunit/
