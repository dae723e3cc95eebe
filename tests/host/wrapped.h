/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For functions that a test program replaces with the linker's --wrap. */
#ifndef TESTS_WRAPPED_H
#define TESTS_WRAPPED_H

#include "core/container/container.h"
#include "core/meter.h"
#include "core/yield.h"

typeof(calloc) __real_calloc, __wrap_calloc;
typeof(realloc) __real_realloc, __wrap_realloc;
typeof(reallocarray) __real_reallocarray, __wrap_reallocarray;
typeof(strdup) __real_strdup, __wrap_strdup;
typeof(inflateInit2_) __real_inflateInit2_, __wrap_inflateInit2_;
typeof(kctf_check_frame) __real_kctf_check_frame, __wrap_kctf_check_frame;
typeof(kctf_check_entry) __real_kctf_check_entry, __wrap_kctf_check_entry;
typeof(kctf_sum_symbol_table) __real_kctf_sum_symbol_table, __wrap_kctf_sum_symbol_table;
typeof(kctf_yield) __wrap_kctf_yield;
typeof(kctf_work_limit) __wrap_kctf_work_limit;

#endif /* TESTS_WRAPPED_H */
