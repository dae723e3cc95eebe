/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The .kctf section, in which ctftool keeps what CTF v3 cannot hold. It is a
 * header, then an archive with a member for each dict. All is little-endian.
 */
#ifndef KCTF_NOTES_H
#define KCTF_NOTES_H

#include "bytes.h"
#include "error.h"

#define KCTF_NOTES_SECTION	".kctf"
#define KCTF_NOTES_MAGIC	"kctf"
#define KCTF_NOTES_VERSION	1

struct kctf_notes_header {
	char magic[4];
	__le32 version;
};

#endif /* KCTF_NOTES_H */
