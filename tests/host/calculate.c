// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * calculate TYPES DATA: evaluates each line of its input, with the bytes of DATA as a "struct root".
 * It prints the values, and the size and signedness of their type; or else why there are none.
 */

#include "input/input.h"
#include "libkctf/target/target.h"

static void calculate(const struct kctf_target *target, struct kctf_dict *view, const char *expression)
{
	struct kctf_accessor accessor = { .target = target, .nr_views = 1, .views = { view } };
	struct kctf_walk walk = { .root = ADDRESS_OF_BYTES };
	struct kctf_scope scope = { KCTF_VMLINUX_NAME };
	struct kctf_blame blame;
	u64 value;
	int status;

	kctf_find_type(view, "struct root", &scope.root);
	if (kctf_compile_expression(&accessor, &scope, expression, &blame)) {
		puts(blame.reason);
	} else {
		while ((status = kctf_walk_next(&accessor, &walk)) > 0 &&
		       !(status = kctf_read(walk.accessor, walk.item, &value)))
			printf("%llu ", value);
		printf("%lld %d %d\n", kctf_type_size(kctf_accessor_type(&accessor)),
		       !!(kctf_type_encoding(kctf_accessor_type(&accessor)) & KCTF_SIGNED), status);
	}
	kctf_free_parts(&accessor);
}

int main(int argc, char **argv)
{
	g_autoptr(GBytes) data = file_read(argv[2]);
	struct bytes_target memory = target_of_bytes(bytes_of(data));
	const struct options options = { .file = argv[1] };
	struct selection selection;
	char line[KCTF_MAX_QUERY];

	if (selection_open(&selection, &options))
		return 1;
	while (fgets(line, sizeof(line), stdin))
		calculate(&memory.target, &selection.view, line);
	selection_close(&selection);
	return 0;
}
