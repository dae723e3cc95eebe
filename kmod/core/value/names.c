// SPDX-License-Identifier: GPL-2.0-or-later
/* Looks up what an expression names: types, modules, constants and variables. */

#include "compiler.h"

static int hold_view(struct kctf_compiler *c, const char *module, struct kctf_span text)
{
	struct kctf_accessor *first = c->first;
	struct kctf_dict *view;
	int err;

	if (first->nr_views == ARRAY_SIZE(first->views))
		return kctf_refuse(c, -E2BIG, text, "too many casts to other modules");
	err = c->target->get_view(c->target, module, &view);
	if (err)
		return kctf_refuse(c, err, text, err == -ENOENT ? "no such module" :
				   "the module's types cannot be used");
	first->views[first->nr_views++] = view;
	return 0;
}

static const struct kctf_dict *latest_view(const struct kctf_compiler *c)
{
	return c->first->views[c->first->nr_views - 1];
}

/* A module that is there has variables to cast, even if it has no types. It gets vmlinux's. */
static int hold_view_or_vmlinux(struct kctf_compiler *c, const char *module, struct kctf_span text)
{
	int err = hold_view(c, module, text);

	/* After -EIO it does have types, whose names may mean something else than vmlinux's. */
	if (!err || kctf_is_transient(err) || err == -EIO ||
	    c->target->module_state(c->target, module) == KCTF_MODULE_ABSENT)
		return err;
	return hold_view(c, KCTF_VMLINUX_NAME, text);
}

/* For an expression that has no root to take its view from. */
int kctf_hold_scope(struct kctf_compiler *c)
{
	return hold_view_or_vmlinux(c, c->scope->module, kctf_scan_since(&c->scan, c->scan.next));
}

/* Takes any "MODULE:" out of c->name. Gives that module's view, or else the root's. */
static int take_module(struct kctf_compiler *c, struct kctf_span text,
		       const struct kctf_dict **view)
{
	char *colon = strchr(c->name, ':'), *module = colon;
	int err;

	*view = c->first->views[0];
	if (!colon)
		return 0;
	while (module > c->name && !isspace(module[-1]))
		module--;
	*colon = '\0';
	err = hold_view(c, module, text);
	*view = latest_view(c);
	memset(module, ' ', colon + 1 - module);
	return err;
}

/* Takes everything up to and including @end, and copies what came before it to c->name. */
int kctf_scan_until(struct kctf_compiler *c, char end, struct kctf_span *text)
{
	const char *found;

	kctf_scan_peek(&c->scan);
	found = strchr(c->scan.next, end);
	if (!found)
		return kctf_scan_malformed(&c->scan, end == ',' ? "expected ," : "expected )");
	*text = (struct kctf_span) { c->scan.next, found - c->scan.next };
	c->scan.next = found + 1;
	kctf_copy_name(c, *text);
	return 0;
}

static int find_type(struct kctf_compiler *c, const struct kctf_dict *view, const char *name,
		     struct kctf_span text, struct kctf_type *type)
{
	int err = kctf_find_type(view, name, type);

	if (err)
		return kctf_refuse(c, err, text, err == -ENOENT ? "no such type" :
				   err == -ENOTUNIQ ? "ambiguous type" : "not a type's name");
	return 0;
}

int kctf_scan_type(struct kctf_compiler *c, char end, struct kctf_type *type)
{
	const struct kctf_dict *view;
	struct kctf_span text;
	int err;

	err = kctf_scan_until(c, end, &text);
	if (err)
		return err;
	return take_module(c, text, &view) ?: find_type(c, view, c->name, text, type);
}

static int refuse_constant(struct kctf_compiler *c, int err, struct kctf_span name)
{
	if (err == -EOVERFLOW)
		return kctf_refuse(c, err, name, KCTF_LOST_VALUES);
	return kctf_refuse(c, err, name, err == -ENOTUNIQ ?
			   "enums give this name different values" : "no such enumerator or macro");
}

/* Gives @value the first type that holds it: int, unsigned int, and then those of 64 bits. */
static struct kctf_integer integer_of(u64 value, bool is_unsigned, bool may_be_unsigned, bool is_wide)
{
	is_wide |= value > (is_unsigned || may_be_unsigned ? U32_MAX : S32_MAX);
	is_unsigned |= value > (is_wide ? S64_MAX : S32_MAX);
	return (struct kctf_integer) { value, { .bits = is_wide ? 64 : 32, .is_signed = !is_unsigned } };
}

static int scan_literal(struct kctf_compiler *c, struct kctf_integer *literal)
{
	bool is_wide = kctf_is_padded_number(c->scan.next), is_unsigned = is_wide, is_decimal;
	const char *start = c->scan.next;
	unsigned int nr_longs = 0;
	u64 value;
	int err = kctf_scan_digits(&c->scan, &value, &is_decimal);

	if (err)
		return err;
	for (; *c->scan.next && strchr("uUlL", *c->scan.next); c->scan.next++) {
		is_unsigned |= (*c->scan.next | 0x20) == 'u';
		nr_longs += (*c->scan.next | 0x20) == 'l';
	}
	if (kctf_is_word_char(*c->scan.next) || nr_longs > 2) {
		c->scan.next = start;
		return kctf_scan_malformed(&c->scan, "expected a decimal or 0x number");
	}
	is_wide |= nr_longs == 2 || (nr_longs && c->first->views[0]->pointer_size == sizeof(u64));
	*literal = integer_of(value, is_unsigned, !is_decimal, is_wide);
	return 0;
}

static noinline_for_stack int find_integer(const struct kctf_dict *view, const char *name,
					   struct kctf_integer *found)
{
	struct kctf_enumerator enumerator;
	struct kctf_constant constant;
	struct kctf_macro macro;
	int err = kctf_find_constant(view, name, &constant);
	s64 size = 0;

	if (err)
		return err;
	/* An enumerator is an int if it fits one, and else has the type of its enum. */
	if (constant.is_macro && kctf_find_macro(KCTF_CONTEXT(view), name, strlen(name), &macro))
		size = macro.size;
	else if (constant.value != (u64)(s32)constant.value ||
		 (!constant.is_signed && constant.value > S32_MAX))
		size = kctf_find_enumerator(view, name, &enumerator) ? sizeof(u64) :
								       kctf_type_size(enumerator.type);
	found->scalar = (struct kctf_scalar) {
		.bits = size > 4 || size < 0 ? 64 : 32,
		.is_signed = constant.is_signed || (size >= 0 && size < 4),
	};
	found->value = kctf_narrow(found->scalar, constant.value);
	return 0;
}

/* Takes a number, or the name of a constant. */
int kctf_scan_constant(struct kctf_compiler *c, struct kctf_integer *constant)
{
	struct kctf_span name;
	int err;

	kctf_scan_peek(&c->scan);
	if (kctf_is_padded_number(c->scan.next) || !kctf_scan_word(&c->scan, &name))
		return scan_literal(c, constant);
	/* An enumerator that is used on a module's data is most likely that module's. */
	err = find_integer(c->operand->type.dict, kctf_copy_name(c, name), constant);
	if (err == -ENOENT)
		err = find_integer(c->first->views[0], c->name, constant);
	return err ? refuse_constant(c, err, name) : 0;
}

/* Makes the operand a value of the integer type that @scalar describes. */
int kctf_set_integer(struct kctf_compiler *c, struct kctf_scalar scalar, struct kctf_span text)
{
	static const char *const names[] = { "unsigned int", "unsigned long", "unsigned long long" };
	struct kctf_type type;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(names); i++) {
		if (kctf_find_type(c->operand->type.dict ?: c->first->views[0],
				   names[i] + (scalar.is_signed ? strlen("unsigned ") : 0), &type) ||
		    kctf_type_encoding(type) < 0 || kctf_type_size(type) != scalar.bits / 8)
			continue;
		kctf_set_operand(c, type, false);
		c->operand->scalar = scalar;
		return 0;
	}
	return kctf_refuse(c, -ENOENT, text, "the archive has no integer type for this");
}

/* Takes the '?' that is next, and gives its place among the indexes of a walk. */
int kctf_scan_given_index(struct kctf_compiler *c, u64 *which)
{
	const char *start = c->scan.next++;

	*which = c->nr_indexes;
	if (c->nr_indexes++ == c->scope->nr_indexes)
		return kctf_refuse(c, -EINVAL, kctf_scan_since(&c->scan, start),
				   "no index is given for it");
	return 0;
}

/* Return: the length of the "MODULE" in a "MODULE:" that is next, or 0. */
static size_t module_length(const struct kctf_scan *scan)
{
	size_t len = 0;

	while (kctf_is_word_char(scan->next[len]) || scan->next[len] == '-')
		len++;
	return scan->next[len] == ':' ? len : 0;
}

/* Whether the operand is something else than "$" or a member of the root. */
bool kctf_global_is_next(struct kctf_compiler *c)
{
	struct kctf_type holder = c->scope->root;
	struct kctf_scan after = c->scan;
	struct kctf_member member;
	struct kctf_span word;
	int err;

	if (!holder.dict || kctf_is_digit(kctf_scan_peek(&after)) || module_length(&after))
		return true;
	if (!kctf_scan_word(&after, &word) || kctf_span_is(word, "$"))
		return false;
	if (kctf_kind_of(holder) == KCTF_POINTER)
		kctf_type_target(kctf_type_resolve(holder), &holder);
	err = kctf_find_member(holder, kctf_copy_name(c, word), &member);
	return err == -ENOENT || err == -EINVAL;
}

static int start_from_current(struct kctf_compiler *c, struct kctf_span text)
{
	struct kctf_type type;
	int err;

	if (!c->target->running_task)
		return kctf_refuse(c, -ENODATA, text, KCTF_NO_CRASH);
	err = find_type(c, c->first->views[0], "struct task_struct *", text, &type);
	if (err)
		return err;
	kctf_set_operand(c, type, false);
	return kctf_add_hop(c, KCTF_HOP_CURRENT, text);
}

static int start_from_number(struct kctf_compiler *c, struct kctf_integer number,
			     struct kctf_span text)
{
	c->is_foreign = true;
	c->operand->offset = number.value;
	return kctf_set_integer(c, number.scalar, text) ?: kctf_add_hop(c, KCTF_HOP_FORGET, text);
}

static const char *why_no_address(int err)
{
	switch (err) {
	case -ENOTUNIQ:
		return "several variables have this name; cast the address of the one you want";
	case -ENXIO:
		return "it is __init data, which was freed after boot";
	case -ENODATA:
		return KCTF_NO_SYMBOL_TABLE;
	case -EOPNOTSUPP:
		return "the kernel does not list its variables (CONFIG_KALLSYMS_ALL); make the archive from DWARF";
	case -ESTALE:
		return "the archive's symbol table is of another build";
	case -EINTR:
		return KCTF_KILLED;
	case -ENOMEM:
		return "out of memory";
	default:
		return "the archive's symbol table cannot be read";
	}
}

/* Whose type of a variable will do. A loaded module's describes only that module's variable. */
#define OF_MODULE	0x1
#define OF_VMLINUX	0x2

static noinline_for_stack int find_variable_type(const struct kctf_dict *view, const char *name,
						 unsigned int owners, struct kctf_type *type)
{
	struct kctf_key key = kctf_key_of_string(name);
	struct kctf_match match;
	int err;

	err = kctf_look_up(KCTF_SLEEPING_CONTEXT(view), &key, BIT(KCTF_CLASS_VARIABLE), &match);
	if (err)
		return err;
	if (!(owners & (kctf_match_is_modules_own(&match) ? OF_MODULE : OF_VMLINUX)))
		return -ENOENT;
	if (kctf_match_is_ambiguous(&match))
		return -ENOTUNIQ;
	*type = kctf_match_symbol_type(&match);
	return 0;
}

static int start_from_variable(struct kctf_compiler *c, const struct kctf_variable *variable,
			       const char *name, unsigned int owners, struct kctf_span text)
{
	struct kctf_type type = { .dict = latest_view(c) };

	c->is_untyped = find_variable_type(type.dict, name, owners, &type);
	/* Without a void either, its address is a pointer to an unknown type. */
	if (c->is_untyped)
		kctf_find_type(type.dict, "void", &type);
	kctf_set_operand(c, type, true);
	c->operand->name = c->is_untyped ? NULL : kctf_symbol_name(type);
	c->operand->offset = variable->address;
	c->region = variable->is_percpu ? KCTF_REGION_PERCPU : KCTF_REGION_GLOBAL;
	c->variable = text;
	c->is_foreign = true;
	return kctf_add_hop(c, KCTF_HOP_FORGET, text);
}

/* For a name that has no address, as @err says. */
static int start_from_constant(struct kctf_compiler *c, int err, const char *name,
			       struct kctf_span text)
{
	const struct kctf_dict *view = latest_view(c);
	struct kctf_integer constant;
	struct kctf_type type;
	int missing = find_integer(view, name, &constant);

	/* With no table to say so, only its type shows that a variable hides the constant. */
	if (err != -ENOENT && !kctf_find_symbol(view, name, &type))
		missing = -ENOENT;
	if (!missing)
		return start_from_number(c, constant, text);
	if (missing != -ENOENT)
		return refuse_constant(c, missing, text);
	if (err != -ENOENT)
		return kctf_refuse(c, err, text, why_no_address(err));
	if (kctf_find_symbol(view, name, &type))
		return kctf_refuse(c, err, text, c->scope->root.dict ?
				   "no such member, variable or constant" :
				   "no such variable or constant");
	return kctf_refuse(c, err, text, kctf_kind_of(type) == KCTF_FUNCTION ?
			   "it is a function, not a variable" :
			   "it has a type, but no address there");
}

/* An accessor has one presence. A bound can share it, since the bound was looked up later. */
static int keep_presence(struct kctf_compiler *c, const char *module, struct kctf_presence *presence,
			 struct kctf_span text)
{
	if (!presence)
		return 0;
	if (!c->is_bound) {
		c->first->presence = presence;
		snprintf(c->module, sizeof(c->module), "%s", module);
		return 0;
	}
	if (c->target->release)
		c->target->release(presence);
	if (!c->first->presence || kctf_module_name_cmp(c->module, module))
		return kctf_refuse(c, -EINVAL, text,
				   "a bound can be a module's variable only if the expression starts from that module's too");
	return 0;
}

/* The module's own variable comes first; then, for a bare name, vmlinux's; then a constant. */
static int start_from_name(struct kctf_compiler *c, const char *module, const char *name,
			   bool is_bare, struct kctf_span text)
{
	enum kctf_module_state state = c->target->module_state(c->target, module);
	struct kctf_variable variable = {};
	int err = -ENOENT, view_err;
	struct kctf_type type;

	if (state == KCTF_MODULE_LOADED)
		err = c->target->find_variable(c->target, module, name, &variable);
	/* Only now, so that the types are of the build that has the address. */
	view_err = keep_presence(c, module, variable.presence, text) ?:
		   hold_view_or_vmlinux(c, module, text);
	if (view_err)
		return view_err;
	if (!err)
		return start_from_variable(c, &variable, name, OF_MODULE, text);
	if (state == KCTF_MODULE_ABSENT || err == -ENODEV)
		return kctf_refuse(c, -ENODEV, text, "its module is not loaded");

	if (state == KCTF_MODULE_BUILT_IN ||
	    (is_bare && err == -ENOENT &&
	     find_variable_type(latest_view(c), name, OF_MODULE, &type) == -ENOENT))
		err = c->target->find_variable(c->target, NULL, name, &variable);
	if (!err)
		return start_from_variable(c, &variable, name, OF_MODULE | OF_VMLINUX, text);
	if (err != -ENOENT && err != -ENODATA && err != -EOPNOTSUPP)
		return kctf_refuse(c, err, text, why_no_address(err));
	return start_from_constant(c, err, name, text);
}

/* Whether the word is a member of the root or of the fields' struct, or a variable. */
bool kctf_names_an_object(struct kctf_compiler *c, struct kctf_span word)
{
	struct kctf_type holder = c->is_field ? c->operand->type : c->scope->root;
	const char *name = kctf_copy_name(c, word);
	struct kctf_member member;

	if (kctf_kind_of(holder) == KCTF_POINTER)
		kctf_type_target(kctf_type_resolve(holder), &holder);
	return (holder.dict && !kctf_find_member(holder, name, &member)) ||
	       !find_variable_type(c->first->views[0], name, OF_MODULE | OF_VMLINUX, &holder);
}

/* Takes a number, "current", NAME or MODULE:NAME. */
int kctf_enter_global(struct kctf_compiler *c)
{
	char next = kctf_scan_peek(&c->scan), *name;
	size_t module_len = module_length(&c->scan);
	const char *start = c->scan.next;
	struct kctf_integer number;
	struct kctf_span text;

	if (!module_len && (kctf_is_digit(next) || kctf_is_padded_number(start)))
		return scan_literal(c, &number) ?:
		       start_from_number(c, number, kctf_scan_since(&c->scan, start));
	c->scan.next += module_len + !!module_len;
	if (!kctf_scan_word(&c->scan, &text))
		return kctf_scan_malformed(&c->scan, "expected a variable or a number");
	name = kctf_copy_name(c, kctf_scan_since(&c->scan, start)) + (text.text - start);
	text = kctf_scan_since(&c->scan, start);
	if (module_len) {
		c->name[module_len] = '\0';
		return start_from_name(c, c->name, name, false, text);
	}
	c->is_from_current = !strcmp(name, "current");
	if (c->is_from_current)
		return start_from_current(c, text);
	return start_from_name(c, c->scope->module, name, true, text);
}
