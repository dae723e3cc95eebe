// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool print: the value of an expression in the running kernel, as ctfvalues gives it. */

#include "cmd.h"
#include "memory/memory.h"
#include "report/report.h"

/* Types of another build would give values that look right, and are not. */
static void check_types(const struct selection *selection)
{
	const struct kernel_facts *running = running_kernel();
	struct kctf_error error;

	if (!selection->is_live &&
	    kctf_archive_check_kernel(&selection->file->archive, running->release,
				      &running->build_id, &error))
		die("%s: %s", selection->file->path, error.text);
}

/* @text is NAME or MODULE:NAME. @module is where a plain name is sought first, or NULL. */
static void explain_untyped(const struct selection *selection, const char *module, char *text)
{
	char *name = strchr(text, ':');

	if (name) {
		*name++ = '\0';
		module = text;
	}
	if ((!module || !explain_out_of_tree_variable(module, name ?: text)) &&
	    lacks_variables(selection))
		explain_lack_of_variable(selection, "note:");
}

static enum exit_status explain_refusal(const struct selection *selection, const char *module,
					const char *expression, int err,
					const struct kctf_blame *blame)
{
	g_autofree char *shown = g_strdup(expression);
	g_autofree char *carets = g_strnfill(max(blame->length, 1U), '^');
	g_autofree char *culprit = g_strndup(expression + blame->start, blame->length);
	char *c;

	die_if_no_memory(-err);
	for (c = shown; *c; c++)
		*c = g_ascii_isprint(*c) ? *c : '?';
	complain("%s", blame->reason);
	fprintf(stderr, "  %s\n  %*s%s\n", shown, blame->start, "", carets);
	if (blame->reason == kctf_untyped_variable)
		explain_untyped(selection, module, culprit);
	return err == -EINVAL ? EXIT_TROUBLE : EXIT_NO_ANSWER;
}

static int print_items(const struct kctf_accessor *accessor, const struct options *options)
{
	bool is_sequence = kctf_accessor_is_sequence(accessor);
	struct kctf_walk walk = {};
	int status;

	while ((status = kctf_walk_next(accessor, &walk))) {
		if (status > 0)
			status = print_result(walk.accessor, walk.item, is_sequence, options);
		if (status == -EFAULT && is_sequence)
			print_fault(options);
		else if (status && status != -EAGAIN)
			return status;
	}
	return 0;
}

static enum exit_status print(const struct selection *selection, const char *expression,
			      const struct options *options)
{
	struct kctf_accessor *accessor;
	struct kctf_blame blame;
	struct kctf_dict *view;
	int err;

	check_types(selection);
	memory_use_running_kernel();
	if (options->module && kctf_hook_module_state(options->module) == KCTF_MODULE_ABSENT &&
	    kctf_hook_get_view(options->module, &view)) {
		complain("%s: no such module", options->module);
		return EXIT_NO_ANSWER;
	}
	accessor = memory_compile(options->module, expression, &err, &blame);
	if (!accessor)
		return explain_refusal(selection, options->module, expression, err, &blame);
	err = print_items(accessor, options);
	memory_free_accessor(accessor);
	fflush(stdout);
	if (err)
		complain("%s", kctf_explain_read(err));
	return err ? EXIT_NO_ANSWER : EXIT_ANSWERED;
}

enum exit_status command_print(const struct invocation *invocation)
{
	const struct selection *selection = memory_open_types(&invocation->options);
	enum exit_status status;
	struct pasted pasted;

	paste_read(&pasted, invocation, invocation->args);
	status = print(selection, pasted.query, &invocation->options);
	paste_free(&pasted);
	return status;
}
