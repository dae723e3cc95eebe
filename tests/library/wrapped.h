/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The allocations of libkctf, which the linker's --wrap lets use_library.c fail. */
#ifndef TESTS_LIBRARY_WRAPPED_H
#define TESTS_LIBRARY_WRAPPED_H

#include <stdlib.h>
#include <string.h>

typeof(calloc) __real_calloc, __wrap_calloc;
typeof(realloc) __real_realloc, __wrap_realloc;
typeof(reallocarray) __real_reallocarray, __wrap_reallocarray;
typeof(strdup) __real_strdup, __wrap_strdup;

#endif /* TESTS_LIBRARY_WRAPPED_H */
