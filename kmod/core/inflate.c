// SPDX-License-Identifier: GPL-2.0-or-later

#include "bounds.h"
#include "inflate.h"

/* Deflate cannot do better than this, so a larger claim needs no allocation. */
#define BEST_RATIO	1032
/* Output between chances to reschedule. */
#define CHUNK_SIZE	(1U << 20)

static int run_stream(z_stream *stream, size_t size)
{
	int status;

	do {
		/* The spare byte shows a stream that is longer than promised. */
		size_t room = size + 1 - stream->total_out;

		stream->avail_out = room < CHUNK_SIZE ? room : CHUNK_SIZE;
		status = zlib_inflate(stream, Z_SYNC_FLUSH);
		cond_resched();
	} while (status == Z_OK && !stream->avail_out && stream->total_out <= size);
	return status;
}

/* Takes a zlib stream of exactly @size bytes from @packed, into a new allocation. */
int kctf_inflate(struct kctf_bytes *packed, size_t size, void **inflated,
		 struct kctf_error *error)
{
	z_stream stream = { .next_in = packed->data, .avail_in = packed->size };
	int status;
	u8 *out;

	if (size / BEST_RATIO > packed->size)
		return kctf_corrupt(error, "%zu compressed bytes cannot hold the %zu that the header claims",
				    packed->size, size);
	out = kctf_alloc(size + 1, 1);
	if (!out)
		return kctf_no_memory(error);

	stream.next_out = out;
	status = kctf_zlib_begin(&stream);
	if (status == Z_OK)
		status = run_stream(&stream, size);
	kctf_zlib_end(&stream);
	if (status == Z_STREAM_END && stream.total_out == size) {
		kctf_bytes_from(*packed, stream.total_in, packed);
		*inflated = out;
		return 0;
	}

	kctf_free(out);
	if (status == Z_MEM_ERROR)
		return kctf_no_memory(error);
	if (status == Z_STREAM_END || stream.total_out > size)
		return kctf_corrupt(error, "the compressed data does not hold the %zu bytes that the header claims",
				    size);
	if (status == Z_OK || status == Z_BUF_ERROR)
		return kctf_corrupt(error, "truncated: the compressed data ends early");
	return kctf_corrupt(error, "the compressed data is corrupt");
}
