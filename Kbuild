# SPDX-License-Identifier: GPL-2.0-or-later

obj-m += kctf.o

kctf-glue := main answer_file arguments compile ctffs file identity installed_file \
	read registry rescan source symbols sysfs value
kctf-core := answer archive arrays build_id chains choice compare cover declare \
	decode define details dialect dict elf_file enums error fields index \
	inflate inspect iterate layer makeup names path pause query scan sharing \
	spelling text type validate

# KCTF_DIALECTS=native leaves out all but GNU v3 in the kernel's own byte order.
KCTF_DIALECTS ?= all
ifeq ($(KCTF_DIALECTS),all)
kctf-core += base_types translate translate_symbols
else ifeq ($(KCTF_DIALECTS),native)
ccflags-y += -DKCTF_NATIVE_ONLY
else
$(error KCTF_DIALECTS is all or native)
endif

kctf-y := $(kctf-glue:%=kmod/%.o) $(kctf-core:%=kmod/core/%.o)

subdir-ccflags-y += -I$(src)/kmod/include
ccflags-y += '-Dpr_fmt(fmt)=KBUILD_MODNAME ": " fmt'

# The API may be called on any stack, an NMI's included. Instrumentation and other
# machines' conventions enlarge frames, so the limit is checked only without them.
KCTF_FRAME_LIMIT ?= 512
ifeq ($(CONFIG_X86_64)-$(CONFIG_KASAN)$(CONFIG_KCSAN)$(CONFIG_KMSAN)$(CONFIG_GCOV_KERNEL),y-)
kctf-frame-error-$(CONFIG_CC_IS_GCC) := -Werror=frame-larger-than=$(KCTF_FRAME_LIMIT)
kctf-frame-error-$(CONFIG_CC_IS_CLANG) := -Werror=frame-larger-than
ccflags-y += -Wframe-larger-than=$(KCTF_FRAME_LIMIT) $(kctf-frame-error-y)
endif

ifeq ($(CONFIG_KRETPROBES)$(CONFIG_PROC_FS),yy)
KCTF_SAMPLES ?= m
endif
obj-$(KCTF_SAMPLES) += kmod/samples/

# Only the guest harness asks for the test and benchmark modules.
obj-$(KCTF_TESTS) += tests/kunit/
obj-$(KCTF_BENCH) += tests/bench/
