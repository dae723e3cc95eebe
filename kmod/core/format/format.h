/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The format stage: how CTF, and what ctftool adds to it, are laid out in a file. */
#ifndef KCTF_FORMAT_H
#define KCTF_FORMAT_H

#include "ctf_v3.h"
#include "kctf_section.h"
#include "symbol_table.h"

#endif /* KCTF_FORMAT_H */
