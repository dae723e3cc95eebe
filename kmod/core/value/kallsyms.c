// SPDX-License-Identifier: GPL-2.0-or-later
/* Parses /proc/kallsyms, from which both kctf.ko and ctftool learn where variables are. */

#include "core/c_words.h"
#include "kallsyms.h"

static void note_landmark(struct kctf_landmarks *landmarks, const struct kctf_symbol_line *symbol)
{
	const char *name = symbol->name;

	if (!strcmp(name, "_stext"))
		landmarks->text_start = symbol->address;
	else if (!strcmp(name, "__init_begin"))
		landmarks->init_start = symbol->address;
	else if (!strcmp(name, "__init_end"))
		landmarks->init_end = symbol->address;
	else if (!strcmp(name, "__per_cpu_start"))
		landmarks->percpu_start = symbol->address;
	else if (!strcmp(name, "__per_cpu_end"))
		landmarks->percpu_end = symbol->address;
	else if (!strcmp(name, "_end"))
		landmarks->end = symbol->address;
	else if (!strcmp(name, "init_task"))
		landmarks->has_variables = true;
	else if (!strcmp(name, "_etext") || !strcmp(name, "_einittext"))
		landmarks->is_past_text = true;
	else if (!strcmp(name, "_sinittext"))
		landmarks->is_past_text = false;
}

/* Cuts up "ADDRESS KIND NAME", which a tab and "[MODULE]" may follow. Pass every line, in order. */
bool kctf_parse_symbol_line(struct kctf_landmarks *landmarks, char *line,
			    struct kctf_symbol_line *symbol)
{
	const char *address = strsep(&line, " "), *kind = strsep(&line, " ");
	char *name = strsep(&line, "\t");

	/* A live patch lists the symbols that it imports too. */
	if (!name || *kind == 'U' || kstrtou64(address, 16, &symbol->address))
		return false;
	name[kctf_source_name_length(name)] = '\0';
	symbol->name = name;
	symbol->module = line && *line == '[' ? strsep(&line, "]") + 1 : NULL;
	if (!symbol->module)
		note_landmark(landmarks, symbol);
	/* Linux 7.3 on x86 lists its variables as text. */
	symbol->is_code = strchr("tTwW", *kind) && (symbol->module || !landmarks->is_past_text);
	return true;
}

/* Return: 0; -EOPNOTSUPP without CONFIG_KALLSYMS_ALL; or -EACCES if the addresses are hidden. */
int kctf_check_landmarks(const struct kctf_landmarks *landmarks)
{
	if (!landmarks->has_variables)
		return -EOPNOTSUPP;
	return landmarks->text_start ? 0 : -EACCES;
}

/* For an address in vmlinux. Return: 0, or -ENXIO if its memory was freed after boot. */
int kctf_place_variable(const struct kctf_landmarks *landmarks, u64 address, bool *is_percpu)
{
	/* What each CPU's variables were copied from may lie in the freed part. */
	*is_percpu = address >= landmarks->percpu_start && address < landmarks->percpu_end;
	if (!*is_percpu && address >= landmarks->init_start && address < landmarks->init_end)
		return -ENXIO;
	return 0;
}
