/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Parses C declarations of variables, in the types of a model. */
#ifndef CTFTOOL_C_PARSER_H
#define CTFTOOL_C_PARSER_H

#include "resolver.h"

struct c_parser {
	struct resolver *resolver;	/* if NULL, only the syntax is checked */
	const char *token;		/* ends at the text's NUL */
	size_t len;
	const char *fault;		/* what is wrong with the text at @token, which then stays */
	char *missing;			/* the first name that was not resolved; for g_free() */
	unsigned int depth;
	u32 specifier;			/* of the declaration that is being read */
	bool is_percpu;			/* of the next pointer */
};

struct declarator {
	char *name;	/* for g_free(); NULL if there is none */
	u32 type;	/* may be NO_TYPE */
};

void c_parser_start(struct c_parser *parser, struct resolver *resolver, const char *text);
void c_advance(struct c_parser *parser);
bool c_take(struct c_parser *parser, const char *token);
void c_expect(struct c_parser *parser, const char *token, const char *fault);
void c_skip_until(struct c_parser *parser, const char *ends);
void c_parse_specifier(struct c_parser *parser);
struct declarator c_parse_declarator(struct c_parser *parser);
u32 c_parse_type(struct resolver *resolver, const char *text);

#endif /* CTFTOOL_C_PARSER_H */
