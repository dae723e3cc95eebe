// SPDX-License-Identifier: GPL-2.0-or-later
/* Starts an archive from vmlinux's model, whatever its source, with what the headers add to it. */

#include "builder.h"
#include "builder/headers/headers.h"
#include "modules.h"

/* vmlinux's BTF and @origin must outlive the writer. */
struct archive_writer *start_archive(const struct build *build, struct dict_model *vmlinux,
				     struct origin *origin)
{
	struct archive_writer *writer;
	struct kctf_error error;
	int err = build->headers ? headers_add(build->headers, vmlinux, origin, &error) : 0;

	/* A full disk must not quietly give a poorer archive. */
	if (err && (!build->headers_are_optional || err == -EIO || err == -EINTR))
		die("%s: %s", build->headers, error.text);
	if (err)
		complain("warning: left out the headers in %s: %s", build->headers, error.text);
	writer = archive_writer_new(vmlinux, origin,
				    !build->uncompressed && !is_archive_path(build->output));
	g_clear_pointer(&vmlinux->macros, g_array_unref);
	g_clear_pointer(&vmlinux->exact_types, g_hash_table_unref);
	return writer;
}
