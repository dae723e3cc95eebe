// SPDX-License-Identifier: GPL-2.0-or-later
/* Puts all that is known of a report into one object of JSON. */

#include "oops.h"

static const char *kind_of(const struct crash_report *report)
{
	static const char *const names[] = {
		[REPORT_OTHER] = "report", [REPORT_PAGE_FAULT] = "page fault",
		[REPORT_PROTECTION_FAULT] = "general protection fault", [REPORT_WARNING] = "warning",
		[REPORT_BUG] = "BUG", [REPORT_KASAN] = "KASAN", [REPORT_HUNG_TASK] = "hung task",
	};
	struct given address = report->shadowed.is_given ? report->shadowed : report->address;

	return report->kind != REPORT_KASAN && address.is_given && address.value < NULL_PAGE ? "NULL pointer" :
											      names[report->kind];
}

/* Return: NULL if there is none, or if the name is not enough to tell whose it would be. */
static char *prototype_of(struct crashed_kernel *kernel, const struct frame *frame)
{
	const struct kctf_dict *view = kernel->refusal ? NULL : crashed_types(kernel, frame->module)->view;
	g_autofree char *name = g_strndup(frame->symbol, strcspn(frame->symbol, "."));
	struct kctf_key key = kctf_key_of_string(name);
	struct kctf_symbol_counts counts;
	struct kctf_match match;

	if (!view || kctf_look_up(KCTF_UNLIMITED_CONTEXT(view), &key, BIT(KCTF_CLASS_FUNCTION), &match) ||
	    kctf_match_is_ambiguous(&match) || kctf_match_is_modules_own(&match) != !!frame->module)
		return NULL;
	kctf_get_archived_counts(&match, &counts);
	if (kctf_nr_symbols_sharing(&match, counts) > kctf_nr_symbols_described(&match))
		return NULL;
	return declaration_of(kctf_match_symbol_type(&match), name);
}

static void add_frame(json_object *frames, struct crashed_kernel *kernel, const struct frame *frame)
{
	g_autofree char *text = text_of_frame(frame), *prototype = prototype_of(kernel, frame);
	json_object *object = json_append_object(frames);

	json_set_string(object, "frame", text);
	if (prototype)
		json_set_string(object, "prototype", prototype);
	if (prototype && matches(frame->symbol, "\\.(isra|constprop|part|specialized)"))
		json_set(object, "is_clone", json_object_new_boolean(true));
}

static void add_frames(json_object *frames, struct crashed_kernel *kernel, const struct crash_report *report)
{
	const struct frame *place = &report->place;
	u32 i;

	/* Some traces have the place, and some start at its caller. */
	if (place->symbol && !first_caller(report))
		add_frame(frames, kernel, place);
	for (i = 0; i < report->frames->len; i++)
		add_frame(frames, kernel, frame_at(report, i));
}

/* Where paths meet, a register that nothing reads may hold anything. */
static bool is_trusted(const struct site_flow *site, u8 reg)
{
	struct value value = site->state.places[reg];
	const struct knowledge *known = &site->flow->known[value.node];

	return !(site->state.outlived >> reg & 1) &&
	       (node_at(&site->flow->values, value.node)->kind != NODE_MERGED || known->touches || known->hints.count);
}

static void add_registers(json_object *registers, const struct crash_report *report, const struct site_flow *site)
{
	u8 reg;

	for (reg = 0; report->machine && reg < report->machine->nr_registers; reg++) {
		struct given number = report->registers[reg];
		bool is_followed = number.is_given && site->flow && is_trusted(site, reg);
		g_autofree char *type = is_followed ? flow_declare(site->flow, site->state.places[reg]) : NULL;
		g_autofree char *text = type ? flow_describe(site->flow, site->state.places[reg]) : NULL;
		g_autofree char *meaning = meaning_of_word(number.value);
		g_autofree char *value = g_strdup_printf("%016llx", number.value);
		json_object *object;

		if (!type && !meaning)
			continue;
		object = json_append_object(registers);
		json_set_string(object, "name", report->machine->register_names[reg]);
		json_set_string(object, "value", value);
		if (type)
			json_set_string(object, "type", type);
		if (text)
			json_set_string(object, "expression", text);
		if (meaning && (!type || strchr(type, '*') || !g_str_has_prefix(meaning, "ERR_PTR")))
			json_set_string(object, "meaning", meaning);
	}
}

static void add_taints(json_object *taints, const char *letters)
{
	for (; letters && *letters; letters++) {
		json_object *object = meaning_of_taint(*letters) ? json_append_object(taints) : NULL;

		if (object) {
			json_set_string(object, "letter", (char[]) { *letters, '\0' });
			json_set_string(object, "meaning", meaning_of_taint(*letters));
		}
	}
}

/* Return: why the place's code is not followed, for g_free(); or NULL. */
static char *find_site(struct crashed_kernel *kernel, const struct crash_report *report, struct site_flow *site,
		       char **refusal)
{
	const struct frame *place = &report->place;
	const struct part *part = place->size ? crashed_code(kernel, place->module) : crashed_types(kernel, NULL);
	size_t build_len = strcspn(kernel->origin.version, " ");
	g_autofree char *name = place->size ? text_of_frame(place) : NULL;

	if (report->build && build_len && (strncmp(report->build, kernel->origin.version, build_len) || report->build[build_len]))
		*refusal = g_strdup_printf("%s is build %.*s, but the report is from another", kernel->image_path,
					   (int)build_len, kernel->origin.version);
	if (*refusal || kernel->refusal || !part->code || !place->size)
		return place->size || !part->view ? g_strdup(part->lack) : NULL;
	if (report->machine && report->machine != part->code->machine) {
		*refusal = g_strdup("the report is from another kind of machine");
		return NULL;
	}
	switch (site_of_place(part->code, report, site)) {
	case SITE_OF_ANOTHER_BUILD:
		*refusal = g_strdup_printf("the code of %s is not that of the report, so the files are of another build", name);
		return NULL;
	case SITE_UNKNOWN:
		return g_strdup_printf("the code of %s cannot be followed", name);
	default:
		return NULL;
	}
}

/* Anybody's text may be in a report, and must not drive a terminal. */
static void set_echo(json_object *object, const char *key, const char *text)
{
	g_autoptr(GString) safe = g_string_new(NULL);

	for (; text && *text; text++) {
		if (g_ascii_isprint(*text) && *text != '\\')
			g_string_append_c(safe, *text);
		else
			g_string_append_printf(safe, "\\x%02x", (u8)*text);
	}
	if (text)
		json_set_string(object, key, safe->str);
}

/* If the files at hand are of another build, it has only what the text says, and a "refusal". */
json_object *explain_report(struct crashed_kernel *kernel, const struct crash_report *report, bool *is_refused)
{
	json_object *explanation = json_new_object(), *fault = json_new_object();
	g_autofree char *error_code = meaning_of_error_code(report), *place = NULL;
	g_autofree char *refusal = NULL, *note = NULL;
	struct crashed_kernel refused;
	struct site_flow site = {};

	if (!kernel->refusal)
		note = find_site(kernel, report, &site, &refusal);
	if (!kernel->release && kernel->vmlinux.view && !refusal && !(site.flow && report->code_size)) {
		g_free(note);
		note = g_strdup_printf("the report does not name its kernel; its types are taken to be those of %s",
				       *kernel->archive->archive.release ? kernel->archive->archive.release :
									   kernel->archive->path);
	}
	/* The next report may be of this build after all. */
	if (refusal) {
		refused = (struct crashed_kernel) { .refusal = refusal };
		kernel = &refused;
	}
	*is_refused = kernel->refusal;
	json_set_string(explanation, "kind", kind_of(report));
	set_echo(explanation, "title", report->title);
	set_echo(explanation, "release", report->release);
	json_set(explanation, "fault", fault);
	if (json_object_object_add(fault, "member", NULL))
		die_of_no_memory();
	if (report->place.symbol) {
		place = text_of_frame(&report->place);
		json_set_string(fault, "place", place);
	}
	explain_fault(kernel, report, &site, fault);
	if (error_code)
		json_set_string(fault, "cause", error_code);
	add_registers(json_add_array(explanation, "registers"), report, &site);
	add_frames(json_add_array(explanation, "frames"), kernel, report);
	add_taints(json_add_array(explanation, "taints"), report->taint);
	set_echo(explanation, "refusal", kernel->refusal);
	set_echo(explanation, "note", note);
	flow_free(site.flow);
	return explanation;
}
