# SPDX-License-Identifier: GPL-2.0-or-later

obj-m += kctf.o

# A line for each stage, in the order of Documentation/architecture.rst.
kctf-core := c_words error meter yield
kctf-core += $(addprefix container/,archive build_id elf_file inflate module_choice \
	module_name)
kctf-core += $(addprefix decode/,decode dialect repair_arrays)
kctf-core += $(addprefix dict/,details enumerators init member_index name_index validate \
	validate_chains)
kctf-core += $(addprefix types/,alignment compare enums forwards inspect iterate lookup \
	member_at members open_dict shared_names size view)
kctf-core += $(addprefix query/,ask_question blame enumerator path scan type_name)
kctf-core += $(addprefix print/,answer declare define enum_value text)
kctf-core += $(addprefix value/,compile print_value read)
kctf-glue := $(addprefix load/,check_build loaded_file loaded_modules module_types \
	registry rescan symbols views)
kctf-glue += $(addprefix fs/,ctffs ctffs_answer ctffs_installed sysfs)
kctf-glue += $(addprefix trace/,accessor addresses arguments)
kctf-glue += main

# KCTF_DIALECTS=native leaves out all but GNU v3 in the kernel's own byte order.
KCTF_DIALECTS ?= all
ifeq ($(KCTF_DIALECTS),all)
kctf-core += $(addprefix decode/,repair_base_types translate translate_symbols)
else ifeq ($(KCTF_DIALECTS),native)
ccflags-y += -DKCTF_NATIVE_ONLY
else
$(error KCTF_DIALECTS is all or native)
endif

kctf-y := $(kctf-glue:%=kmod/%.o) $(kctf-core:%=kmod/core/%.o)
kctf-$(CONFIG_X86_64) += kmod/trace/x86_64.o

subdir-ccflags-y += -I$(src)/kmod/include
ccflags-y += -I$(src)/kmod '-Dpr_fmt(fmt)=KBUILD_MODNAME ": " fmt'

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
obj-$(KCTF_TESTS) += tests/kunit/ tests/guest/modules/
obj-$(KCTF_BENCH) += tests/bench/
