// SPDX-License-Identifier: GPL-2.0-or-later
/* Starts an archive from vmlinux's model, whatever its source, with what the others add to it. */

#include "builder.h"
#include "builder/headers/headers.h"
#include "modules.h"

/* @vmlinux and @origin must last until finish_archive(). */
struct archive_writer *start_archive(const struct build *build, struct dict_model *vmlinux,
				     const struct loaded_image *image, struct origin *origin)
{
	struct kctf_error error;
	int err = build->headers ? headers_add(build->headers, vmlinux, origin, &error) : 0;

	/* A full disk must not quietly give a poorer archive. */
	if (err && (!build->headers_are_optional || err == -EIO || err == -EINTR))
		die("%s: %s", build->headers, error.text);
	if (err)
		complain("warning: left out the headers in %s: %s", build->headers, error.text);
	declarer_add_kernel(build->declarer, vmlinux, image, origin);
	return archive_writer_new(vmlinux, origin,
				  build->output && !build->uncompressed && !is_archive_path(build->output));
}

void finish_archive(const struct build *build, struct archive_writer *writer,
		    struct dict_model *vmlinux)
{
	declarer_finish(build->declarer);
	model_free_additions(vmlinux);
	if (build->output)
		archive_writer_finish(writer, build->output);
	else
		*build->result = archive_writer_finish(writer, NULL);
}
