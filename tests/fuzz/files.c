// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Fuzzes containers and dialects. The seeds' zlib streams are stored, not deflated,
 * and their checksums are ignored here, so a changed byte reaches the decoder.
 */

#include "../host/wrapped.h"
#include "fuzz.h"

int __wrap_inflateInit2_(z_stream *stream, int bits, const char *version, int size)
{
	return __real_inflateInit2_(stream, bits, version, size) ?: inflateValidate(stream, false);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	count_input(!exercise_file((struct kctf_bytes) { data, size }, exercise_all));
	return 0;
}
