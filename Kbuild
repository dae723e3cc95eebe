# SPDX-License-Identifier: GPL-2.0-or-later
#
# Builds the modules outside a kernel's tree. There is no Kconfig here, so this file makes its
# choices. It includes kmod/Kbuild, rather than descend there, so that kctf.ko is made here.

CONFIG_KCTF := m
CONFIG_KCTF_VALUES := m

# KCTF_DIALECTS=native leaves out all but GNU v3 in the kernel's own byte order.
KCTF_DIALECTS ?= all
ifeq ($(filter all native,$(KCTF_DIALECTS)),)
$(error KCTF_DIALECTS is all or native)
endif
CONFIG_KCTF_ALL_DIALECTS := $(if $(filter all,$(KCTF_DIALECTS)),y)

KCTF_SAMPLES ?= $(if $(filter yy,$(CONFIG_KRETPROBES)$(CONFIG_PROC_FS)),m)
CONFIG_KCTF_SAMPLE_TRACER := $(KCTF_SAMPLES)

kctf-folder := kmod/
include $(src)/kmod/Kbuild

subdir-ccflags-y += -I$(src)/kmod/include

# The API may be called on any stack, an NMI's included. Instrumentation and other
# machines' conventions enlarge frames, so the limit is checked only without them.
KCTF_FRAME_LIMIT ?= 512
ifeq ($(CONFIG_X86_64)-$(CONFIG_KASAN)$(CONFIG_KCSAN)$(CONFIG_KMSAN)$(CONFIG_GCOV_KERNEL),y-)
kctf-frame-error-$(CONFIG_CC_IS_GCC) := -Werror=frame-larger-than=$(KCTF_FRAME_LIMIT)
kctf-frame-error-$(CONFIG_CC_IS_CLANG) := -Werror=frame-larger-than
ccflags-y += -Wframe-larger-than=$(KCTF_FRAME_LIMIT) $(kctf-frame-error-y)
endif

# Only the guest harness asks for the test and benchmark modules. An installed copy lacks their
# folders, and "make clean" would descend into any that obj- names.
ifdef KCTF_TESTS
obj-m += tests/guest/modules/ $(if $(CONFIG_KUNIT),tests/kunit/)
endif
ifdef KCTF_BENCH
obj-m += tests/bench/
endif
