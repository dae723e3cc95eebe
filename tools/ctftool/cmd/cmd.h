/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The commands, which main.c calls. Each has a file of its name; ask.c has five of them. */
#ifndef CTFTOOL_CMD_H
#define CTFTOOL_CMD_H

#include "ctftool.h"

typedef enum exit_status command_fn(const struct invocation *invocation);

command_fn command_ask;	/* sizeof, offsetof, bits, alignof and at */
command_fn command_value;
command_fn command_flags;
command_fn command_show;
command_fn command_print;
command_fn command_decode;
command_fn command_oops;
command_fn command_list;
command_fn command_find;
command_fn command_header;
command_fn command_diff;
command_fn command_info;
command_fn command_check;
command_fn command_dump;
command_fn command_build;
command_fn command_debuginfo;
command_fn command_adopt;
command_fn command_install;
command_fn command_complete;

#endif /* CTFTOOL_CMD_H */
