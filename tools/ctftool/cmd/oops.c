// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool oops: explains each report in some text, or the last in the running kernel's log. */

#include <sys/klog.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd.h"
#include "oops/oops.h"

/* syslog(2) has these, but no header. */
#define SYSLOG_READ_ALL		3
#define SYSLOG_SIZE_BUFFER	10

static GBytes *running_log(void)
{
	int size = klogctl(SYSLOG_SIZE_BUFFER, NULL, 0);
	/* Each line grows by its prefix. */
	g_autofree char *text = size > 0 ? g_malloc(2UL * size) : NULL;

	size = text ? klogctl(SYSLOG_READ_ALL, text, min(2UL * size, (unsigned long)INT_MAX)) : -1;
	if (size < 0)
		die("cannot read the kernel's log: %s; run as root, or give a file", strerror(errno));
	return g_bytes_new_take(g_steal_pointer(&text), size);
}

static bool has_input(void)
{
	struct stat status;

	return !fstat(STDIN_FILENO, &status) && !S_ISCHR(status.st_mode);
}

static GHashTable *modules_in(const GPtrArray *reports)
{
	GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
	u32 i, j;

	for (i = 0; i < reports->len; i++) {
		const struct crash_report *report = reports->pdata[i];

		g_hash_table_add(names, report->place.module ?: "");
		g_hash_table_add(names, report->link.module ?: "");
		for (j = 0; j < report->frames->len; j++)
			g_hash_table_add(names, frame_at(report, j)->module ?: "");
	}
	return names;
}

static bool explain(struct crashed_kernel *kernel, const struct crash_report *report, bool as_json)
{
	bool is_refused;
	json_object *explanation = explain_report(kernel, report, &is_refused);

	if (as_json)
		json_print(json_object_get(explanation));
	else
		print_explanation(explanation);
	fflush(stdout);
	if (is_refused)
		complain("%s; only what the text says is shown", json_text(explanation, "refusal"));
	else if (json_text(explanation, "note"))
		complain("%s", json_text(explanation, "note"));
	json_object_put(explanation);
	return !is_refused;
}

enum exit_status command_oops(const struct invocation *invocation)
{
	bool is_live = !*invocation->args && !has_input();
	g_autoptr(GBytes) text = is_live ? running_log() : file_unpack(*invocation->args ?: "-");
	g_autoptr(GPtrArray) reports = reports_in((const char *)bytes_of(text).data, bytes_of(text).size);
	g_autoptr(GHashTable) modules = NULL;
	g_autoptr(GHashTable) kernels = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
							       (GDestroyNotify)crashed_kernel_close);
	struct crashed_kernel *kernel = NULL;
	bool is_answered = reports->len;
	u32 i;

	if (!reports->len)
		complain("%s has no oops, warning or such report", is_live ? "the kernel's log" : "that text");
	else if (is_live)
		g_ptr_array_remove_range(reports, 0, reports->len - 1);
	modules = modules_in(reports);
	for (i = 0; i < reports->len; i++) {
		const struct crash_report *report = reports->pdata[i];

		/* One that does not name its kernel is most likely from that of the one before. */
		if (report->release)
			kernel = g_hash_table_lookup(kernels, report->release);
		if (!kernel) {
			kernel = crashed_kernel_open(&invocation->options, report->release, modules);
			g_hash_table_insert(kernels, report->release ?: "", kernel);
		}
		if (i && !invocation->options.json)
			putchar('\n');
		is_answered &= explain(kernel, report, invocation->options.json);
	}
	return is_answered ? EXIT_ANSWERED : EXIT_NO_ANSWER;
}
