/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The files stage, which libkctf and ctftool share: reads CTF files, and chooses the ones that
 * describe a kernel and its modules. It prints nothing, never exits, and keeps no global state.
 */
#ifndef LIBKCTF_FILES_H
#define LIBKCTF_FILES_H

#include "choose.h"
#include "contents.h"
#include "ctf_file.h"
#include "inventory.h"
#include "kernel.h"

#endif /* LIBKCTF_FILES_H */
