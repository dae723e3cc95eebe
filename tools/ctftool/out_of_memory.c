// SPDX-License-Identifier: GPL-2.0-or-later
/* Ends ctftool with one clear message when memory runs out, wherever that happens. */

#include <unistd.h>

#include "ctftool.h"

/* Allocates nothing, and does not flush an answer that is only half made. */
void die_of_no_memory(void)
{
	clear_progress();
	fputs("ctftool: out of memory\n", stderr);
	_exit(EXIT_TROUBLE);
}

/* Call before blaming a file for a failure. @cause is an errno of either sign. */
void die_if_no_memory(int cause)
{
	if (abs(cause) == ENOMEM)
		die_of_no_memory();
}

static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
	if (strstr(message, "failed to allocate"))
		die_of_no_memory();
	g_log_default_handler(domain, level, message, data);
}

static void ignore_message(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
}

/* If memory was not the cause, the signal takes its course. */
static void on_crash(int number)
{
	die_if_no_memory(errno);
}

/*
 * GLib meets a lack of memory with a fatal log message, or in places a plain abort(). If
 * even the message cannot be allocated, it tries again until the stack overflows.
 */
void catch_lack_of_memory(void)
{
	static const struct sigaction action = {
		.sa_handler = on_crash, .sa_flags = SA_ONSTACK | SA_RESETHAND
	};
	static char stack[64 << 10];

	/* Otherwise GLib loads iconv for its messages, and complains if memory is short. */
	setenv("CHARSET", "UTF-8", true);
	g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
			  on_glib_error, NULL);
	/* GLib allocates state for its first message, and if it cannot, prints one of its own. */
	g_log_set_handler("ctftool", G_LOG_LEVEL_DEBUG, ignore_message, NULL);
	g_log("ctftool", G_LOG_LEVEL_DEBUG, "first");
	sigaltstack(&(stack_t) { .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
	sigaction(SIGABRT, &action, NULL);
	sigaction(SIGSEGV, &action, NULL);
}
