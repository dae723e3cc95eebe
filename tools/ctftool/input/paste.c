// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Rewrites pasted text into the grammar that ctffs has. A rule applies only to text that
 * the grammar would refuse, so a query that was valid keeps its meaning.
 */

#include "frame.h"
#include "number.h"
#include "paste.h"
#include "core/query/query.h"

#define NAME		"[A-Za-z_$][\\w$]*"
#define TYPE_WORD	"(?:struct|union|enum|const|volatile|restrict)\\b"

/* The comment on each of these gives some text that it matches, and the groups that it takes. */

/* "struct xfs:xfs_inode": any keywords, the module, and the rest. */
#define MODULE_PREFIX \
	"^((?:" TYPE_WORD "\\s+)*)(?!\\d{4}:|e0[23][0-9b]:)([\\w-]+):(" NAME ".*)"

/* "ffffffff81000000 t name [xfs]", as in /proc/kallsyms, or "name [xfs]": the symbol and module. */
#define SYMBOL_LINE \
	"^(?|[[:xdigit:]]{8,} [A-Za-z] (" SYMBOL_PATTERN ")(?:" MODULE_PATTERN ")?|" \
	"(" SYMBOL_PATTERN ")" MODULE_PATTERN ")$"

/* "struct inode *inodes[2] = ...": the type, the declared name, and its dimensions. */
#define DECLARATION \
	"^([^=.(\\[]*[\\s*])(" NAME ")\\s*((?:\\[[^]]*\\])*)\\s*(?:=.*)?$"

/* "vfs_read()" or "ssize_t vfs_read(struct file *file)": the function. */
#define CALL_OR_PROTOTYPE \
	"^(?:[^(]*[\\s*])?(" SYMBOL_PATTERN ")\\s*\\((?!\\s*\\*).*\\)$"

/* "struct page flags": the type. */
#define TYPE_THEN_MEMBER \
	"^((?:" TYPE_WORD "\\s+)*+" NAME ")\\s+(?!" TYPE_WORD ")(?=" NAME ")"

/* "unsigned long *[2]" or "struct sock.sk_flags", up to where a number may start. */
#define PATH \
	"(?:(?:" TYPE_WORD "|(?:unsigned|signed|long|short)\\b(?=\\s+(?:int|long|short|char|double)\\b))\\s+)*" \
	NAME "(?:\\s*\\*|(?:\\.|->)" NAME "|\\[\\w+\\])*"

/* "pid_type 2", "pid_type=2" or "2": the name, which may be empty, and the number. */
#define NAME_THEN_NUMBER \
	"^(?|()(-?\\d\\w*|[[:xdigit:]]{16})|" \
	"((?:enum\\s+)?+[^\\s=.]+)\\s*[ =.]\\s*(-?\\d\\w*|[[:xdigit:]]{8,}))$"

/* Return: for g_regex_unref(). Some patterns are tried on each line of a file, so all are kept. */
static GRegex *compile(const char *pattern)
{
	static GHashTable *known;
	GRegex *regex;

	known = known ?: g_hash_table_new(g_str_hash, g_str_equal);
	regex = g_hash_table_lookup(known, pattern) ?: g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
	if (!regex)
		die_of_no_memory();
	g_hash_table_insert(known, (char *)g_regex_get_pattern(regex), regex);
	return g_regex_ref(regex);
}

bool matches(const char *text, const char *pattern)
{
	g_autoptr(GRegex) regex = compile(pattern);

	return g_regex_match(regex, text, 0, NULL);
}

/* Return: the first match and then its groups, as many as matched; or NULL. */
char **match_groups(const char *text, const char *pattern)
{
	g_autoptr(GRegex) regex = compile(pattern);
	g_autoptr(GMatchInfo) found = NULL;

	return g_regex_match(regex, text, 0, &found) ? g_match_info_fetch_all(found) : NULL;
}

/* Takes over @text, and strips the spaces around it. */
static void set_query(struct pasted *pasted, char *text)
{
	g_free(pasted->query);
	pasted->query = g_strstrip(text);
}

/* Return: whether the query changed. */
static bool rewrite(struct pasted *pasted, const char *pattern, const char *replacement)
{
	g_autoptr(GRegex) regex = compile(pattern);
	char *text = g_regex_replace(regex, pasted->query, -1, 0, replacement, 0, NULL);
	bool has_changed = text && strcmp(text, pasted->query);

	if (text)
		set_query(pasted, text);
	return has_changed;
}

/* Return: @text without the odd spaces and invisible marks that web pages, mail and chat add. */
char *paste_plain_spaces(const char *text)
{
	g_autoptr(GRegex) spaces =
		compile("\\xc2\\xa0|\\xe2\\x80[\\x80-\\x8a\\xaf]|\\xe3\\x80\\x80");
	g_autoptr(GRegex) marks = compile("\\xe2\\x80[\\x8b-\\x8f]|\\xef\\xbb\\xbf");
	g_autofree char *spaced = g_regex_replace(spaces, text, -1, 0, " ", 0, NULL);
	char *plain = spaced ? g_regex_replace(marks, spaced, -1, 0, "", 0, NULL) : NULL;

	if (!plain)
		die_of_no_memory();
	return plain;
}

/* Those, and quotes of any sort. */
static void drop_typography(struct pasted *pasted)
{
	set_query(pasted, paste_plain_spaces(pasted->query));
	rewrite(pasted, "\\xe2\\x80[\\x98\\x99\\x9c\\x9d]", "'");
	rewrite(pasted, "^([`'\"]+)(.*)\\1$", "\\2");
}

/* "MODULE:NAME", with the module before or after a tag. "0010:" is a segment in an oops. */
static void take_module(struct pasted *pasted)
{
	g_auto(GStrv) parts = match_groups(pasted->query, MODULE_PREFIX);

	if (!parts)
		return;
	pasted->module = g_strdup(parts[2]);
	set_query(pasted, g_strconcat(parts[1], parts[3], NULL));
}

/* Takes a line of a backtrace, or of /proc/kallsyms. */
static bool take_frame(struct pasted *pasted)
{
	g_auto(GStrv) parts = find_frame(pasted->query);

	pasted->is_frame = parts;
	if (!parts)
		parts = match_groups(pasted->query, SYMBOL_LINE);
	if (!parts)
		return false;
	if (parts[2] && *parts[2]) {
		g_free(pasted->module);
		pasted->module = g_strdup(parts[2]);
	}
	pasted->is_function = pasted->is_frame;
	set_query(pasted, g_strdup(parts[1]));
	return true;
}

/* Comments, punctuation at the end, and words that say nothing of the type. */
static bool drop_c_trimmings(struct pasted *pasted)
{
	rewrite(pasted, "/\\*.*?\\*/|//.*", " ");
	rewrite(pasted, "\\b(?:static|extern|inline|__user|__rcu|__iomem|__percpu)\\s+(?=[\\w*])", "");
	return rewrite(pasted, "\\s*[;,{][;\\s]*$", "");
}

static bool starts_with_type(const char *text)
{
	struct kctf_specifier specifier;
	struct kctf_scan scan;

	return !kctf_scan_start(&scan, text) && !kctf_parse_specifier(&scan, &specifier);
}

/* "struct inode *inode" gives its type. Without a star, only a semicolon shows a declaration. */
static void drop_declared_name(struct pasted *pasted, bool was_statement)
{
	g_auto(GStrv) parts = match_groups(pasted->query, DECLARATION);

	if (parts && (was_statement || strchr(parts[1], '*')) && starts_with_type(parts[1]) &&
	    kctf_name_is_plain(parts[2]))
		set_query(pasted, g_strconcat(parts[1], parts[3], NULL));
}

/* A name, for show and its like: the function of a call or a prototype, or a declaration's type. */
static void clean_name(struct pasted *pasted)
{
	bool was_statement;

	/* The padding before a function has a symbol of its own. */
	rewrite(pasted, "\\b__(?:pfx|cfi)_(?=\\w)", "");
	if (take_frame(pasted))
		return;
	was_statement = drop_c_trimmings(pasted);
	pasted->is_function = rewrite(pasted, CALL_OR_PROTOTYPE, "\\1");
	drop_declared_name(pasted, was_statement);
	rewrite(pasted, was_statement ? "^([^.*\\[]+)[*\\[][^.]*$" : "^([^.*\\[]+)\\*[\\s*]*$",
		"\\1");
}

/* "sizeof(TYPE)", "offsetof(TYPE, MEMBER)" and "offsetof TYPE MEMBER". */
static void clean_type_or_path(struct pasted *pasted, const char *command)
{
	g_autofree char *call = g_strdup_printf("^(?:%s)?\\s*\\((.*)\\)$", command);
	bool was_statement = drop_c_trimmings(pasted);

	if (!strcmp(command, "alignof"))
		rewrite(pasted, "^(?:_Alignof|__alignof__)\\s*\\(", "(");
	rewrite(pasted, call, "\\1");
	if (!pasted->module)
		take_module(pasted);
	rewrite(pasted, "^([^,.]+?)\\s*,\\s*", "\\1.");
	if (!strcmp(command, "sizeof") || !strcmp(command, "alignof"))
		drop_declared_name(pasted, was_statement);
	else
		rewrite(pasted, TYPE_THEN_MEMBER, "\\1.");
}

/* Cuts the query at the second group of @pattern, if a number is in that. */
static void take_number(struct pasted *pasted, const char *pattern)
{
	g_auto(GStrv) parts = match_groups(pasted->query, pattern);

	pasted->number = parts ? number_in(parts[2]) : NULL;
	if (pasted->number)
		set_query(pasted, g_strdup(parts[1]));
}

/* "TYPE+NUMBER" or "TYPE NUMBER". */
static void clean_offset(struct pasted *pasted)
{
	take_number(pasted, "^(" PATH ")(?:\\s*\\+|\\s)\\s*(.+)$");
	if (!pasted->number)
		return;
	if (*pasted->number == '-')
		die("the offset %s is negative, so the byte lies before what the register points to",
		    pasted->number);
	set_query(pasted, g_strconcat(pasted->query, "+", pasted->number, NULL));
}

/* "ENUM 5", "ENUM=-5", "ENUM.0x5", "GLOB mode:0xcc0" or "5". A name may be all hex digits. */
static void clean_value(struct pasted *pasted)
{
	drop_c_trimmings(pasted);
	if (rewrite(pasted, "^#\\s*define\\s+(" NAME ")(?:\\s.*)?$", "\\1"))
		return;
	take_number(pasted, NAME_THEN_NUMBER);
	if (!pasted->number)
		take_number(pasted, "^((?:enum\\s+)?[^\\s=]+)\\s+(.*[:=(].*)$");
}

/* An expression names modules by itself, and its "->" means what it does in C. */
static void clean_expression(struct pasted *pasted)
{
	g_auto(GStrv) symbol = match_groups(pasted->query, SYMBOL_LINE);

	/* "table [INDEX]" is C, so only a whole line of kallsyms has a module in brackets. */
	if (symbol && !g_str_has_prefix(pasted->query, symbol[1]))
		set_query(pasted, symbol[2] && *symbol[2] ?
			  g_strconcat(symbol[2], ":", symbol[1], NULL) : g_strdup(symbol[1]));
	drop_c_trimmings(pasted);
}

static bool is_one_of(const char *command, const char *commands)
{
	g_auto(GStrv) names = g_strsplit(commands, " ", -1);

	return g_strv_contains((const char *const *)names, command);
}

static void clean(struct pasted *pasted, const char *command)
{
	drop_typography(pasted);
	if (!strcmp(command, "print")) {
		clean_expression(pasted);
		return;
	}
	take_module(pasted);
	if (is_one_of(command, "sizeof offsetof bits alignof"))
		clean_type_or_path(pasted, command);
	else if (!strcmp(command, "decode"))
		drop_declared_name(pasted, drop_c_trimmings(pasted));
	else if (!strcmp(command, "at"))
		clean_offset(pasted);
	else if (!strcmp(command, "value"))
		clean_value(pasted);
	else if (!strcmp(command, "flags"))
		take_number(pasted, "^(" PATH ")\\s*[\\s=:]\\s*(.+)$");
	else
		clean_name(pasted);
	/* People write the first step as they would on a pointer to the type. */
	rewrite(pasted, "^([^.\\[]*?)\\s*->\\s*", "\\1.");
}

/* Joins @words, so that "sizeof struct page" needs no quotes. */
void paste_read(struct pasted *pasted, const struct invocation *invocation, char **words)
{
	static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.";
	const char *module = invocation->options.module;

	*pasted = (struct pasted) { g_strjoinv(" ", words), .options = invocation->options };
	if (pasted->query[strspn(pasted->query, plain)] ||
	    is_one_of(invocation->command, "value flags") || g_str_has_prefix(pasted->query, "__"))
		clean(pasted, invocation->command);
	if (pasted->module && module && kctf_module_name_cmp(pasted->module, module))
		die("the query names module %s, but -m names %s", pasted->module, module);
	pasted->options.pasted_module = pasted->module;
}

void paste_free(struct pasted *pasted)
{
	g_free(pasted->query);
	g_free(pasted->module);
	g_free(pasted->number);
}

/* Return: the name in "[xfs]" or "/lib/modules/RELEASE/xfs.ko.xz"; or else a copy of @text. */
char *paste_module(const char *text)
{
	g_auto(GStrv) parts = match_groups(text, "^(?|\\[([\\w-]+)\\]|(?:.*/)?([\\w-]+)\\.ko(?:\\.(?:xz|zst|gz))?)$");

	return g_strdup(parts ? parts[1] : text);
}
