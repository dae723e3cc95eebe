// SPDX-License-Identifier: GPL-2.0-or-later
/* Inflates a zlib stream whose size is known, yielding as it goes. */

#include "container.h"
#include "core/yield.h"

/* Deflate cannot do better than this, so a larger claim needs no allocation. */
#define BEST_RATIO	1032
/* Input, or output, between yields. Both count, since a stream can run on with no output. */
#define CHUNK_SIZE	(256U << 10)
/* A status that zlib never gives. */
#define KILLED		INT_MIN

static int run_stream(z_stream *stream, size_t packed_size, size_t size)
{
	int status;

	do {
		size_t unread = packed_size - stream->total_in;
		/* The spare byte shows a stream that is longer than promised. */
		size_t room = size + 1 - stream->total_out;

		if (kctf_yield())
			return KILLED;
		stream->avail_in = unread < CHUNK_SIZE ? unread : CHUNK_SIZE;
		stream->avail_out = room < CHUNK_SIZE ? room : CHUNK_SIZE;
		status = zlib_inflate(stream, Z_SYNC_FLUSH);
	} while (status == Z_OK && stream->total_out <= size);
	return status;
}

static int inflate_into(struct kctf_bytes *packed, u8 *out, size_t size, struct kctf_error *error)
{
	z_stream stream = { .next_in = packed->data, .next_out = out };
	int status = kctf_zlib_begin(&stream);

	if (status == Z_OK)
		status = run_stream(&stream, packed->size, size);
	kctf_zlib_end(&stream);
	kctf_bytes_from(*packed, stream.total_in, packed);
	if (status == Z_STREAM_END && stream.total_out == size)
		return 0;
	if (status == KILLED)
		return kctf_killed(error);
	if (status == Z_MEM_ERROR)
		return kctf_no_memory(error);
	if (status == Z_STREAM_END || stream.total_out > size)
		return kctf_corrupt(error, "the compressed data does not hold the %zu bytes that the header claims",
				    size);
	if (status == Z_BUF_ERROR)
		return kctf_corrupt(error, "truncated: the compressed data ends early");
	return kctf_corrupt(error, "the compressed data is corrupt");
}

/* Takes a zlib stream of exactly @size bytes from @packed, into a new allocation. */
int kctf_inflate(struct kctf_bytes *packed, size_t size, void **inflated, struct kctf_error *error)
{
	int err;
	u8 *out;

	if (size / BEST_RATIO > packed->size)
		return kctf_corrupt(error, "%zu compressed bytes cannot hold the %zu that the header claims",
				    packed->size, size);
	out = kctf_alloc(size + 1, 1);
	if (!out)
		return kctf_no_memory(error);

	err = inflate_into(packed, out, size, error);
	if (err) {
		kctf_free(out);
		return err;
	}
	*inflated = out;
	return 0;
}
