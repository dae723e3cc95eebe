// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The user's own declarations. A file serves every kernel on a machine, so one that does not suit
 * this kernel is left out with a warning. Bad syntax is an error.
 */

#include "unit.h"

#define SOURCE		"declared"
#define MODULE_PRAGMA	"#pragma kctf module "
#define MAX_FILE_SIZE	(16U << 20)

struct declaration {
	char *place;		/* FILE:LINE */
	char *module;		/* NULL unless a pragma named one */
	char *name;
	char *text;		/* of its specifier and its declarator */
	char *owner;		/* the unit that has the symbol, once one is found */
};

struct declarations {
	GPtrArray *all;
	GHashTable *by_name;	/* a list of them */
};

struct reader {
	struct declarations *declarations;
	struct c_parser parser;
	const char *path;
	const char *counted;	/* up to where the lines have been */
	u32 line;
	char *module;
};

/* What the kernel's commonest macros declare. The first few take the type as an argument. */
static const struct {
	const char *macro;
	const char *type;
} macros[] = {
	{ "DEFINE_PER_CPU" }, { "DECLARE_PER_CPU" }, { "DEFINE_PER_CPU_READ_MOSTLY" },
	{ "DEFINE_PER_CPU_ALIGNED" }, { "DEFINE_PER_CPU_SHARED_ALIGNED" },
	{ "LIST_HEAD", "struct list_head" }, { "HLIST_HEAD", "struct hlist_head" },
	{ "LLIST_HEAD", "struct llist_head" }, { "DEFINE_MUTEX", "struct mutex" },
	{ "DEFINE_SPINLOCK", "spinlock_t" }, { "DEFINE_RAW_SPINLOCK", "raw_spinlock_t" },
	{ "DEFINE_RWLOCK", "rwlock_t" }, { "DECLARE_RWSEM", "struct rw_semaphore" },
	{ "DEFINE_IDR", "struct idr" }, { "DEFINE_IDA", "struct ida" },
	{ "DEFINE_XARRAY", "struct xarray" }, { "DEFINE_XARRAY_ALLOC", "struct xarray" },
	{ "DECLARE_WAIT_QUEUE_HEAD", "struct wait_queue_head" },
};

static void free_declaration(void *data)
{
	struct declaration *declaration = data;

	g_free(declaration->place);
	g_free(declaration->module);
	g_free(declaration->name);
	g_free(declaration->text);
	g_free(declaration->owner);
	g_free(declaration);
}

static char *place_of(struct reader *reader)
{
	for (; reader->counted < reader->parser.token; reader->counted++)
		reader->line += *reader->counted == '\n';
	return g_strdup_printf("%s:%u", reader->path, reader->line);
}

/* @type is not terminated. */
static void read_declarator(struct reader *reader, const char *type, int type_len)
{
	struct c_parser *parser = &reader->parser;
	const char *start = parser->token;
	struct declaration *declaration = g_new0(struct declaration, 1);
	GSList *namesakes;

	g_ptr_array_add(reader->declarations->all, declaration);
	declaration->place = place_of(reader);
	declaration->module = g_strdup(reader->module);
	declaration->name = c_parse_declarator(parser).name;
	declaration->text = g_strdup_printf("%.*s %.*s", type_len, type, (int)(parser->token - start),
					    start);
	if (!declaration->name) {
		c_expect(parser, "a name", "expected a variable's name");
		return;
	}
	namesakes = g_hash_table_lookup(reader->declarations->by_name, declaration->name);
	g_hash_table_steal(reader->declarations->by_name, declaration->name);
	g_hash_table_insert(reader->declarations->by_name, declaration->name,
			    g_slist_prepend(namesakes, declaration));
}

/* Takes what follows the macro's name. */
static void read_macro(struct reader *reader, const char *type)
{
	struct c_parser *parser = &reader->parser;
	g_autofree char *own = NULL;
	const char *start;

	c_expect(parser, "(", "expected (");
	start = parser->token;
	if (!type) {
		c_skip_until(parser, ",");
		own = g_strndup(start, parser->token - start);
		c_expect(parser, ",", "expected ,");
	}
	read_declarator(reader, type ?: own, strlen(type ?: own));
	c_expect(parser, ")", "expected )");
}

static void read_declaration(struct reader *reader, const char *start)
{
	struct c_parser *parser = &reader->parser;
	const char *end;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(macros); i++) {
		if (c_take(parser, macros[i].macro)) {
			read_macro(reader, macros[i].type);
			c_skip_until(parser, ";");
			return;
		}
	}
	c_parse_specifier(parser);
	end = parser->token;
	if (*end == '(' && end[1 + strspn(end + 1, " ")] != '*')
		c_expect(parser, "a declarator", "no macro is expanded here; write what it declares");
	/* A struct's own definition, pasted with its variable, says nothing new. */
	while (!parser->fault && *parser->token != ';') {
		read_declarator(reader, start, end - start);
		if (c_take(parser, "="))
			c_skip_until(parser, ",;");
		if (!c_take(parser, ","))
			break;
	}
}

/* No directive but the pragma means anything here, and a condition would be ignored. */
static void read_directive(struct reader *reader)
{
	struct c_parser *parser = &reader->parser;
	const char *line = parser->token;
	size_t len = strcspn(line, "\r\n");

	if (g_str_has_prefix(line, MODULE_PRAGMA)) {
		g_free(reader->module);
		reader->module = g_strstrip(g_strndup(line + strlen(MODULE_PRAGMA),
						      len - strlen(MODULE_PRAGMA)));
	} else if (!g_str_has_prefix(line, "#include") && !g_str_has_prefix(line, "#pragma once")) {
		c_expect(parser, "a declaration", "the file is not preprocessed; leave this directive out");
		return;
	}
	parser->len = len;
	c_advance(parser);
}

static void read_file(struct declarations *declarations, const char *path)
{
	g_autoptr(GBytes) contents = file_read(path);
	g_autofree char *text = g_bytes_get_size(contents) <= MAX_FILE_SIZE ? text_of(contents) : NULL;
	struct reader reader = { declarations, .path = path, .counted = text, .line = 1 };
	struct c_parser *parser = &reader.parser;
	const char *start;

	if (!text)
		die("%s: a file of declarations may have at most %u MiB", path, MAX_FILE_SIZE >> 20);
	if (strlen(text) != g_bytes_get_size(contents))
		die("%s: it has a NUL byte; save it as plain text in UTF-8, not UTF-16", path);
	start = text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0);
	for (c_parser_start(parser, NULL, start); parser->len;) {
		const char *line = parser->token;

		if (*line == '#') {
			read_directive(&reader);
			start = line + strcspn(line, "\r\n");
			continue;
		}
		if (*line != ';')
			read_declaration(&reader, start);
		start = parser->token + 1;
		c_expect(parser, ";", "expected ;");
	}
	if (parser->fault) {
		g_autofree char *place = place_of(&reader);

		if (*parser->token)
			die("%s: at \"%.*s\": %s", place, (int)min(strcspn(parser->token, "\r\n"), (size_t)40),
			    parser->token, parser->fault);
		die("%s: at the end of the file: %s", place, parser->fault);
	}
	g_free(parser->missing);
	g_free(reader.module);
}

struct declarations *declarations_read(const GPtrArray *paths)
{
	struct declarations *declarations = g_new(struct declarations, 1);
	u32 i;

	declarations->all = g_ptr_array_new_with_free_func(free_declaration);
	declarations->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
						      (GDestroyNotify)g_slist_free);
	for (i = 0; i < paths->len; i++)
		read_file(declarations, paths->pdata[i]);
	return declarations;
}

/* Return: why the variable does not get the type, for g_free(); or NULL if it now has it. */
static char *declare(struct linked_unit *unit, const struct object *object, const char *text)
{
	const struct btf *btf = unit->resolver.model->btf;
	u32 type, known = resolve_variable(&unit->resolver, object->name);
	struct declarator declarator;
	struct c_parser parser;
	g_autofree char *missing = NULL;

	if (symbol_table_count(unit->resolver.model->symbols, object->name) > 1)
		return g_strdup_printf("%s has several symbols of that name", unit->name);
	c_parser_start(&parser, &unit->resolver, text);
	c_parse_specifier(&parser);
	/* A per-CPU macro's type may be "struct page *", or "int[2]" before the name. */
	declarator = c_parse_declarator(&parser);
	if (!declarator.name && !parser.fault) {
		parser.specifier = declarator.type;
		declarator = c_parse_declarator(&parser);
	}
	g_free(declarator.name);
	missing = parser.missing;
	type = declarator.type;
	if (parser.fault || type == NO_TYPE)
		return g_strdup_printf("%s has no %s, or has several", unit->name, missing ?: "such type");
	if (btf__resolve_size(btf, type) < 0)
		return g_strdup("its type has no size");
	if ((btf__resolve_size(btf, type) || !btf_is_array(btf_resolved(btf, type))) &&
	    !fit_of(&unit->objects, object, btf, type, 1).snugness)
		return g_strdup_printf("a type of %lld bytes does not fit its room of %llu, or its initial value",
				       (s64)btf__resolve_size(btf, type), object->room);
	if (unit_add_variable(unit, object, type, SOURCE) ||
	    are_alike(&unit->resolver, type, btf__type_by_id(btf, known)->type))
		return NULL;
	return g_strdup("the kernel's own types give it another");
}

static bool is_for(const struct declaration *declaration, const struct linked_unit *unit)
{
	if (declaration->module)
		return !kctf_module_name_cmp(declaration->module, unit->name);
	return g_strcmp0(declaration->owner, KCTF_VMLINUX_NAME) || !unit->resolver.base;
}

/* Call for vmlinux first. Return: whether the unit has any of the variables. */
bool declarations_apply(struct declarations *declarations, struct linked_unit *unit)
{
	bool has_any = false;
	const GSList *link;
	u32 i;

	for (i = 0; i < unit->objects.all->len; i++) {
		const struct object *object = object_at(&unit->objects, i);
		const struct declaration *used = NULL;

		for (link = g_hash_table_lookup(declarations->by_name, object->name); link;
		     link = link->next) {
			struct declaration *declaration = link->data;
			g_autofree char *trouble = NULL;

			if (!is_for(declaration, unit) || !g_strcmp0(declaration->owner, unit->name))
				continue;
			if (declaration->owner)
				die("%s: both %s and %s have a variable %s; put \"" MODULE_PRAGMA "NAME\" before it",
				    declaration->place, declaration->owner, unit->name, object->name);
			if (used)
				die("%s: %s is declared again at %s", declaration->place, object->name,
				    used->place);
			used = declaration;
			declaration->owner = g_strdup(unit->name);
			trouble = declare(unit, object, declaration->text);
			if (trouble)
				complain("warning: %s: left out %s: %s", declaration->place, object->name,
					 trouble);
			has_any |= !trouble;
		}
	}
	return has_any;
}

/* Names those that no unit had, and frees them all. */
void declarations_finish(struct declarations *declarations)
{
	u32 i;

	for (i = 0; i < declarations->all->len; i++) {
		const struct declaration *declaration = declarations->all->pdata[i];

		if (!declaration->owner)
			complain("warning: %s: left out %s: found no variable of that name in %s",
				 declaration->place, declaration->name,
				 declaration->module ?: "vmlinux, or in a module that was read from BTF");
	}
	g_hash_table_unref(declarations->by_name);
	g_ptr_array_unref(declarations->all);
	g_free(declarations);
}
