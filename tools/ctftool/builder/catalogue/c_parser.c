// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The catalogue's types and a user's declarations are both C. The body of a struct, union or enum
 * defines nothing here: only the names in it count, to find the type that the kernel already has.
 */

#include "c_parser.h"

#define MAX_DEPTH 32

/* These say nothing about a type. */
static const char *const annotations[] = {
	"static", "extern", "restrict", "__restrict", "__extension__", "__read_mostly",
	"__ro_after_init", "__initdata", "__initconst", "__meminitdata", "__refdata", "__nosavedata",
	"__cacheline_aligned", "__cacheline_aligned_in_smp", "____cacheline_aligned",
	"____cacheline_aligned_in_smp", "__page_aligned_bss", "__page_aligned_data", "__used",
	"__maybe_unused", "__visible", "__weak", "__rcu", "__user", "__iomem", "__force", "__private",
	"__randomize_layout", "__packed", "__latent_entropy", "__percpu", NULL,
};

/* Nor do these, with the "(...)" that follows each. */
static const char *const attributes[] = {
	"__attribute__", "__aligned", "__section", "__counted_by", "__guarded_by", NULL,
};

static bool token_is(const struct c_parser *parser, const char *token)
{
	return strlen(token) == parser->len && !strncmp(parser->token, token, parser->len);
}

static bool is_at_word(const struct c_parser *parser)
{
	return parser->len && kctf_word_length(parser->token);
}

static void fail(struct c_parser *parser, const char *fault)
{
	parser->fault = parser->fault ?: fault;
	parser->len = 0;
}

static const char *skip_blanks(const char *text)
{
	const char *end;

	for (;; text = end) {
		text += strspn(text, " \t\r\n\f");
		if (g_str_has_prefix(text, "\xc2\xa0"))
			end = text + 2;
		else if (g_str_has_prefix(text, "//"))
			end = text + strcspn(text, "\r\n");
		else if (g_str_has_prefix(text, "/*") && strstr(text + 2, "*/"))
			end = strstr(text + 2, "*/") + 2;
		else
			return text;
	}
}

static void next_token(struct c_parser *parser)
{
	const char *start = skip_blanks(parser->token + parser->len), *end = start;

	if (parser->fault)
		return;
	while (kctf_is_word_char(*end) && !g_str_has_prefix(end, "\xc2\xa0"))
		end++;
	if (*start == '"' || *start == '\'') {
		for (end++; *end && *end != *start; end++)
			end += *end == '\\' && end[1];
	}
	if (g_str_has_prefix(start, "..."))
		end += strlen("...");
	else if (!kctf_is_word_char(*start))
		end += !!*end;
	parser->token = start;
	parser->len = end - start;
}

/* Stops before one of @ends that is outside all brackets. */
void c_skip_until(struct c_parser *parser, const char *ends)
{
	int depth = 0;

	for (; parser->len && (depth || !strchr(ends, *parser->token)); next_token(parser)) {
		depth += !!strchr("([{", *parser->token) - !!strchr(")]}", *parser->token);
		if (depth < 0)
			break;
	}
	if (!parser->len || depth < 0)
		fail(parser, "a bracket is not closed, or a ; is missing");
}

static bool is_at_one_of(const struct c_parser *parser, const char *const *words)
{
	while (*words && !token_is(parser, *words))
		words++;
	return *words;
}

/* Moves to the next token that is no annotation. */
void c_advance(struct c_parser *parser)
{
	next_token(parser);
	while (is_at_one_of(parser, annotations) || is_at_one_of(parser, attributes)) {
		bool has_operand = is_at_one_of(parser, attributes);

		parser->is_percpu |= token_is(parser, "__percpu");
		next_token(parser);
		if (has_operand && token_is(parser, "(")) {
			next_token(parser);
			c_skip_until(parser, ")");
			next_token(parser);
		}
	}
}

void c_parser_start(struct c_parser *parser, struct resolver *resolver, const char *text)
{
	*parser = (struct c_parser) { resolver, text };
	c_advance(parser);
}

bool c_take(struct c_parser *parser, const char *token)
{
	bool is_next = token_is(parser, token);

	if (is_next)
		c_advance(parser);
	return is_next;
}

void c_expect(struct c_parser *parser, const char *token, const char *fault)
{
	if (!c_take(parser, token))
		fail(parser, fault);
}

static char *take_word(struct c_parser *parser)
{
	char *word = is_at_word(parser) ? g_strndup(parser->token, parser->len) : NULL;

	if (word)
		c_advance(parser);
	return word;
}

static u32 noted(struct c_parser *parser, u32 id, const char *name)
{
	if (id == NO_TYPE && !parser->missing)
		parser->missing = g_strdup(name);
	return id;
}

static u32 derived(struct c_parser *parser, u16 kind, u32 target, u32 length)
{
	return parser->resolver ? derive(parser->resolver, kind, target, length) : NO_TYPE;
}

/* Return: a bit for the kind of each qualifier that was taken. */
static u32 take_qualifiers(struct c_parser *parser)
{
	u32 kinds = 0;

	for (;;) {
		if (c_take(parser, "const"))
			kinds |= BIT(BTF_KIND_CONST);
		else if (c_take(parser, "volatile"))
			kinds |= BIT(BTF_KIND_VOLATILE);
		else
			return kinds;
	}
}

static u32 qualified(struct c_parser *parser, u32 id, u32 kinds)
{
	if (kinds & BIT(BTF_KIND_CONST))
		id = derived(parser, BTF_KIND_CONST, id, 0);
	return kinds & BIT(BTF_KIND_VOLATILE) ? derived(parser, BTF_KIND_VOLATILE, id, 0) : id;
}

/* Takes one member or enumerator, up to what ends it. Return: its name, or NULL. */
static char *take_part(struct c_parser *parser, bool is_enum)
{
	char *name = NULL;

	while (parser->len && !strchr(";,}:=[", *parser->token) && !(is_enum && name)) {
		bool is_body = token_is(parser, "{");

		g_free(name);
		name = take_word(parser);
		if (name)
			continue;
		if (c_take(parser, "(") && c_take(parser, "*")) {
			take_qualifiers(parser);
			name = take_word(parser);
			c_skip_until(parser, ")");
			c_advance(parser);
			break;
		}
		c_advance(parser);
		if (is_body) {
			c_skip_until(parser, "}");
			c_advance(parser);
		}
	}
	c_skip_until(parser, ";,}");
	return name;
}

/* Takes what follows a "{". Return: as names_of_parts(). */
static char *take_body(struct c_parser *parser, bool is_enum)
{
	GString *parts = g_string_new(NULL);

	while (!parser->fault && !token_is(parser, "}")) {
		g_autofree char *name = take_part(parser, is_enum);

		if (name)
			g_string_append_printf(parts, " %s%c", name, is_enum ? ',' : ';');
		if (!token_is(parser, "}"))
			c_advance(parser);
	}
	parser->is_percpu = false;
	c_advance(parser);
	return g_string_free(parts, FALSE);
}

static u32 take_tagged(struct c_parser *parser, const char *keyword, u16 kind)
{
	g_autofree char *tag = take_word(parser);
	g_autofree char *parts = c_take(parser, "{") ? take_body(parser, kind == BTF_KIND_ENUM) : NULL;
	g_autofree char *text = g_strconcat(keyword, " ", tag ?: "", parts ? " {" : NULL, parts, " }", NULL);

	if (!tag && !parts)
		fail(parser, "expected a tag");
	return noted(parser, parser->resolver ? resolve_name(parser->resolver, kind, tag ?: "", parts) :
					       NO_TYPE, text);
}

static u32 take_base_type(struct c_parser *parser, u32 keywords, u32 *qualifiers)
{
	int spelling;

	do {
		c_advance(parser);
		*qualifiers |= take_qualifiers(parser);
	} while (parser->len && kctf_keywords_add(&keywords, parser->token, parser->len));
	spelling = kctf_spelling_of_keywords(keywords);
	if (spelling < 0)
		fail(parser, "the words before this make no C type");
	if (spelling < 0 || !parser->resolver)
		return NO_TYPE;
	return noted(parser, resolve_spelling(parser->resolver, spelling), "that base type");
}

static u32 take_specifier(struct c_parser *parser)
{
	u32 qualifiers = take_qualifiers(parser), keywords = 0, id = NO_TYPE;
	g_autofree char *name = NULL;

	if (c_take(parser, "struct")) {
		id = take_tagged(parser, "struct", BTF_KIND_STRUCT);
	} else if (c_take(parser, "union")) {
		id = take_tagged(parser, "union", BTF_KIND_UNION);
	} else if (c_take(parser, "enum")) {
		id = take_tagged(parser, "enum", BTF_KIND_ENUM);
	} else if (c_take(parser, "void")) {
		id = 0;
	} else if (parser->len && kctf_keywords_add(&keywords, parser->token, parser->len)) {
		id = take_base_type(parser, keywords, &qualifiers);
	} else {
		name = take_word(parser);
		if (!name)
			fail(parser, "expected a type");
		else if (parser->resolver)
			id = noted(parser, resolve_name(parser->resolver, strcmp(name, "_Bool") ?
							BTF_KIND_TYPEDEF : BTF_KIND_INT, name, NULL), name);
	}
	return qualified(parser, id, qualifiers | take_qualifiers(parser));
}

void c_parse_specifier(struct c_parser *parser)
{
	parser->specifier = take_specifier(parser);
}

/* Takes what follows a "[". Return: the length, or -1 if it is a name that is not known. */
static s64 take_length(struct c_parser *parser)
{
	g_autofree char *name = take_word(parser);
	u64 length = 0;
	char *end;

	if (!name && kctf_is_digit(*parser->token)) {
		length = strtoull(parser->token, &end, 0);
		if (end + strspn(end, "uUlL") != parser->token + parser->len)
			fail(parser, "expected a number");
		c_advance(parser);
	}
	c_expect(parser, "]", "a length must be a number, or the name of one constant");
	if (name && (!parser->resolver || !resolve_constant(parser->resolver, name, &length))) {
		noted(parser, NO_TYPE, name);
		return -1;
	}
	if (length > U32_MAX)
		fail(parser, "the length before this is too large");
	return length;
}

static u32 take_declarator(struct c_parser *parser, u32 id, char **name);

/* Takes what follows a "(". */
static u32 take_prototype(struct c_parser *parser, u32 result)
{
	g_autoptr(GArray) parameters = g_array_new(FALSE, FALSE, sizeof(u32));
	bool is_known = result != NO_TYPE;
	u32 i, id;

	while (!parser->fault && !c_take(parser, ")")) {
		g_autofree char *name = NULL;
		bool is_dots = c_take(parser, "...");

		id = is_dots ? 0 : take_declarator(parser, take_specifier(parser), &name);
		is_known &= id != NO_TYPE;
		if (id || is_dots)
			g_array_append_val(parameters, id);
		if (!token_is(parser, ")"))
			c_expect(parser, is_dots ? ")" : ",", is_dots ? "expected )" : "expected , or )");
	}
	if (!is_known || parser->fault || !parser->resolver || parameters->len > U16_MAX)
		return NO_TYPE;
	/* As in C, a result's qualifiers do not count. */
	while (btf_is_mod(btf__type_by_id(parser->resolver->model->btf, result)))
		result = btf__type_by_id(parser->resolver->model->btf, result)->type;
	id = btf_added(btf__add_func_proto(parser->resolver->model->btf, result));
	for (i = 0; i < parameters->len; i++)
		btf_added(btf__add_func_param(parser->resolver->model->btf, NULL,
					      g_array_index(parameters, u32, i)));
	return id;
}

static bool enter(struct c_parser *parser)
{
	if (++parser->depth > MAX_DEPTH)
		fail(parser, "the declaration is nested too deeply");
	return !parser->fault;
}

static u32 take_suffixes(struct c_parser *parser, u32 id)
{
	if (enter(parser) && c_take(parser, "(")) {
		id = take_prototype(parser, id);
	} else if (c_take(parser, "[")) {
		s64 length = take_length(parser);

		id = take_suffixes(parser, id);
		id = length < 0 ? NO_TYPE : derived(parser, BTF_KIND_ARRAY, id, length);
	}
	parser->depth--;
	return id;
}

/* __percpu belongs to the * that follows it. */
static u32 take_pointers(struct c_parser *parser, u32 id)
{
	unsigned int depth = parser->depth;

	while (token_is(parser, "*") && enter(parser)) {
		id = derived(parser, BTF_KIND_PTR, id, 0);
		if (parser->is_percpu && id != NO_TYPE)
			id = marked_as_percpu(parser->resolver->model, id);
		parser->is_percpu = false;
		c_advance(parser);
		id = qualified(parser, id, take_qualifiers(parser));
	}
	parser->depth = depth;
	return id;
}

/* In "int (*name)[2]", what follows the parentheses applies first, so they are read twice. */
static u32 take_declarator(struct c_parser *parser, u32 id, char **name)
{
	const char *inner, *after;

	id = take_pointers(parser, id);
	if (!token_is(parser, "(") || *skip_blanks(parser->token + 1) != '*') {
		*name = take_word(parser);
		return take_suffixes(parser, id);
	}
	inner = parser->token + 1;
	next_token(parser);
	c_skip_until(parser, ")");
	c_advance(parser);
	id = take_suffixes(parser, id);
	after = parser->token;
	if (enter(parser)) {
		parser->token = inner;
		parser->len = 0;
		c_advance(parser);
		id = take_declarator(parser, id, name);
		c_expect(parser, ")", "expected )");
	}
	parser->depth--;
	if (!parser->fault) {
		parser->token = after;
		parser->len = 0;
		c_advance(parser);
	}
	return id;
}

/* Takes one declarator, for the specifier that was last parsed. */
struct declarator c_parse_declarator(struct c_parser *parser)
{
	struct declarator declarator = {};

	declarator.type = take_declarator(parser, parser->specifier, &declarator.name);
	return declarator;
}

/* Return: the type that all of @text names, as a cast would; or NO_TYPE. */
u32 c_parse_type(struct resolver *resolver, const char *text)
{
	struct declarator declarator;
	struct c_parser parser;

	c_parser_start(&parser, resolver, text);
	c_parse_specifier(&parser);
	declarator = c_parse_declarator(&parser);
	if (parser.fault || parser.len || declarator.name)
		declarator.type = NO_TYPE;
	g_free(declarator.name);
	g_free(parser.missing);
	return declarator.type;
}
