// SPDX-License-Identifier: GPL-2.0-or-later
/* Prints an explanation for people. Its strings are already safe for a terminal. */

#include "oops.h"

#define MAX_CANDIDATES 12

static json_object *field(json_object *object, const char *key)
{
	return json_object_object_get(object, key);
}

static size_t length_of(json_object *array)
{
	return array ? json_object_array_length(array) : 0;
}

static void print_access(json_object *fault)
{
	const char *access = json_text(fault, "access"), *member = json_text(fault, "member");
	const char *size = json_text(fault, "size");
	s64 offset = json_object_get_int64(field(fault, "offset"));
	bool has_offset = field(fault, "offset");

	if (!strcmp(access ?: "", "call")) {
		fputs("call through a bad pointer", stdout);
		return;
	}
	printf("%s of ", access ?: "use");
	if (member)
		printf("%s%s", member, size || has_offset ? " (" : "");
	if (size)
		printf("%s byte%s%s", size, strcmp(size, "1") ? "s" : "", has_offset ? " " : "");
	else if (!member)
		fputs(has_offset ? "something " : "something", stdout);
	if (has_offset)
		printf("at offset %s%#llx", offset < 0 ? "-" : "", offset < 0 ? -(u64)offset : (u64)offset);
	if (member && (size || has_offset))
		putchar(')');
}

static void print_headline(json_object *explanation, json_object *fault)
{
	const char *kind = json_text(explanation, "kind"), *title = json_text(explanation, "title");
	const char *place = json_text(fault, "place");

	if (!field(fault, "access") && !field(fault, "offset") && !field(fault, "member")) {
		printf("%s%s%s\n", title, place && !strstr(title, "+0x") ? " in " : "",
		       place && !strstr(title, "+0x") ? place : "");
		return;
	}
	if (!strcmp(kind, "KASAN"))
		printf("KASAN %.*s: ", (int)strcspn(title + strlen("BUG: KASAN: "), " "), title + strlen("BUG: KASAN: "));
	else
		printf("%c%s: ", g_ascii_toupper(*kind), kind + 1);
	print_access(fault);
	printf("%s%s\n", place ? " in " : "", place ?: "");
}

static void print_pointer(json_object *pointer)
{
	const char *name = json_text(pointer, "register"), *value = json_text(pointer, "value");
	const char *meaning = json_text(pointer, "meaning"), *origin = json_text(pointer, "origin");

	if (!value && !origin)
		return;
	printf("  the %s%s%s", json_text(pointer, "type") ?: "pointer", name ? " in " : "", name ?: "");
	printf(" is %s", value ?: "bad");
	if (meaning)
		printf(" (%s)", meaning);
	printf("%s%s\n", origin ? "; " : "", origin ?: "");
}

static void print_findings(json_object *fault)
{
	json_object *callers = field(fault, "callers"), *candidates = field(fault, "candidates");
	size_t i;

	print_pointer(field(fault, "pointer"));
	for (i = 0; i < length_of(callers); i++) {
		json_object *caller = json_object_array_get_idx(callers, i);

		if (!field(caller, "argument") && !field(caller, "base"))
			continue;
		printf("  %s passed %s", json_text(caller, "frame"), json_text(caller, "argument") ?: "it");
		if (field(caller, "base"))
			printf(", and %s is %s", json_text(caller, "base"), json_text(caller, "base_value"));
		putchar('\n');
	}
	for (i = 0; i < length_of(candidates) && i < MAX_CANDIDATES; i++)
		printf("%s%s", i ? ", " : field(fault, "is_overlaid") ? "  several members share those bytes; candidates are " :
		       "  the member is not known; candidates are ", json_object_get_string(json_object_array_get_idx(candidates, i)));
	if (i < length_of(candidates))
		printf(" and %zu more", length_of(candidates) - i);
	if (i)
		putchar('\n');
	if (field(fault, "doubt"))
		printf("  %s\n", json_text(fault, "doubt"));
}

static void print_registers(json_object *registers)
{
	size_t i;

	for (i = 0; i < length_of(registers); i++) {
		json_object *reg = json_object_array_get_idx(registers, i);
		const char *type = json_text(reg, "type"), *expression = json_text(reg, "expression");
		const char *meaning = json_text(reg, "meaning");
		bool is_name = expression && kctf_name_is_plain(expression) && strcmp(expression, "current") && !strchr(type, '(');

		printf("  %-4s %s  %s", json_text(reg, "name"), json_text(reg, "value"), type ?: "");
		if (expression)
			printf("%s%s", !is_name ? " = " : g_str_has_suffix(type, "*") ? "" : " ", expression);
		printf("%s%s\n", type && meaning ? ", " : "", meaning ?: "");
	}
}

static void print_frames(json_object *frames)
{
	size_t i;

	for (i = 0; i < length_of(frames); i++) {
		json_object *frame = json_object_array_get_idx(frames, i);
		const char *prototype = json_text(frame, "prototype");

		printf("%s  %-*s%s%s%s\n", i ? "" : "Frames:\n", prototype ? 40 : 0, json_text(frame, "frame"),
		       prototype ? " " : "", prototype ?: "", field(frame, "is_clone") ? "  /* as in the source */" : "");
	}
}

void print_explanation(json_object *explanation)
{
	json_object *fault = field(explanation, "fault"), *taints = field(explanation, "taints");
	size_t i;

	print_headline(explanation, fault);
	print_findings(fault);
	print_registers(field(explanation, "registers"));
	if (field(fault, "instruction"))
		printf("Instruction: %s\n", json_text(fault, "instruction"));
	if (field(fault, "address"))
		printf("Address: %s%s%s\n", json_text(fault, "address"), field(fault, "cause") ? ", " : "",
		       json_text(fault, "cause") ?: "");
	print_frames(field(explanation, "frames"));
	for (i = 0; i < length_of(taints); i++)
		printf("%s  %s  %s\n", i ? "" : "Taints:\n", json_text(json_object_array_get_idx(taints, i), "letter"),
		       json_text(json_object_array_get_idx(taints, i), "meaning"));
}
