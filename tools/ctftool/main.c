// SPDX-License-Identifier: GPL-2.0-or-later
/* Parses ctftool's command line, prints its help, and runs the command. */

#include <getopt.h>
#include <signal.h>

#include "cmd/cmd.h"
#include "report/report.h"

#define MANY INT_MAX

/* Which commands an option goes with. */
enum group {
	FOR_FILE = 0x01,
	FOR_VIEW = 0x02,
	FOR_SHOW = 0x04,
	FOR_LIST = 0x08,
	FOR_WRITING = 0x10,
	FOR_BUILD = 0x20,
	FOR_NUMBERS = 0x40,
	FOR_READING_TYPES = 0x80,
	FOR_VALUES = 0x100,
	FOR_DECODE = 0x200,
	FOR_HEADER = 0x400,
	FOR_DIFF = 0x800,
	FOR_ADOPT = 0x1000,
	FOR_DUMPS = 0x2000,
	FOR_DEBUG_FILES = 0x4000,
	FOR_OOPS = 0x8000,
	FOR_QUERY = FOR_FILE | FOR_VIEW,
};

struct command {
	const char *name;
	command_fn *run;
	unsigned int groups;
	int min_args;
	int max_args;
	const char *operands;
	const char *summary;		/* NULL if it is not for people */
	const char *examples[3];
};

struct flag {
	const char *name;
	char letter;
	const char *value;		/* NULL for a switch, which sets a bool */
	size_t field;
	enum group group;
	const char *summary;
};

static const struct command commands[] = {
	{ "sizeof", command_ask, FOR_QUERY | FOR_NUMBERS, 1, MANY, "TYPE-OR-PATH", "size in bytes",
	  { "struct page", "task_struct.comm" } },
	{ "offsetof", command_ask, FOR_QUERY | FOR_NUMBERS, 1, MANY, "PATH", "offset in bytes",
	  { "'task_struct.pid_links[2].pprev'" } },
	{ "bits", command_ask, FOR_QUERY | FOR_NUMBERS, 1, MANY, "PATH", "offset and width in bits",
	  { "sk_buff.cloned" } },
	{ "alignof", command_ask, FOR_QUERY | FOR_NUMBERS, 1, MANY, "TYPE-OR-PATH", "alignment in bytes",
	  { "struct page" } },
	{ "value", command_value, FOR_QUERY | FOR_NUMBERS, 1, MANY, "NAME | [ENUM|GLOB] NUMBER",
	  "an enumerator's or macro's value, or a value's name",
	  { "PIDTYPE_SID", "pid_type 2", "'O_*' 0x80002" } },
	{ "flags", command_flags, FOR_QUERY, 0, MANY, "[WHAT NUMBER]",
	  "the kernel's names for a number's bits, or a list of WHAT",
	  { "gfp_t 0xcc0", "vm_area_struct.vm_flags 0x75", "errno -22" } },
	{ "at", command_ask, FOR_QUERY, 1, MANY, "TYPE+OFFSET", "members that cover a byte",
	  { "task_struct+0x18" } },
	{ "show", command_show, FOR_QUERY | FOR_SHOW | FOR_NUMBERS, 1, MANY, "NAME-OR-PATH",
	  "C definition, with offsets, sizes and holes", { "inode", "-Ex path", "vfs_read" } },
	{ "print", command_print, FOR_QUERY | FOR_NUMBERS | FOR_VALUES | FOR_DUMPS, 1, MANY,
	  "EXPRESSION", "a value in a dump or, for root, in the running kernel",
	  { "init_task.comm", "'list(init_task.tasks, task_struct, tasks)->{pid, comm}'",
	    "--core vmcore 'each_cpu(runqueues).nr_running'" } },
	{ "decode", command_decode, FOR_QUERY | FOR_NUMBERS | FOR_VALUES | FOR_DECODE, 1, MANY,
	  "TYPE [FILE]", "raw bytes or a hex dump, as a value", { "struct iphdr dump.txt" } },
	{ "oops", command_oops, FOR_OOPS, 0, 1, "[FILE]", "which pointer was bad, from the text of an oops",
	  { "oops.txt", "--image vmlinuz --modules ./modules oops.txt" } },
	{ "list", command_list, FOR_QUERY | FOR_LIST, 0, 1, "[GLOB]", "kinds, names and sizes",
	  { "'tcp_*' --kind struct", "--size 129-192", "--embeds inode" } },
	{ "find", command_find, FOR_QUERY, 1, MANY, "NAME", "every definition in every module",
	  { "xfs_inode" } },
	{ "header", command_header, FOR_QUERY | FOR_HEADER, 0, MANY, "[NAME...]",
	  "a C header for these, or for every type",
	  { "--bpf > vmlinux.h", "--bpf --macros > vmlinux.h", "-m xfs xfs_inode > types.h" } },
	{ "diff", command_diff, FOR_VIEW | FOR_DIFF, 2, MANY, "A B [NAME...]",
	  "what changed between two files",
	  { "6.1.ctfa 6.12.ctfa file", "6.1.ctfa 6.12.ctfa vfs_mkdir",
	    "--all 6.1.ctfa 6.12.ctfa" } },
	{ "info", command_info, FOR_QUERY, 0, 0, "", "container, dialect, dicts and sizes",
	  { "-f module.ko" } },
	{ "check", command_check, FOR_QUERY, 0, 0, "", "validate, and report impossible layouts",
	  { "-f module.ko" } },
	{ "dump", command_dump, FOR_QUERY, 0, 0, "", "every record", { "-m xfs" } },
	{ "build", command_build, FOR_WRITING | FOR_READING_TYPES | FOR_BUILD | FOR_DUMPS, 0, 0, "",
	  "make an archive, by default of this kernel",
	  { "--image /boot/vmlinuz-RELEASE --modules /lib/modules/RELEASE",
	    "--dwarf ~/linux/vmlinux --modules ~/linux --headers ~/linux", "--core vmcore" } },
	{ "debuginfo", command_debuginfo, FOR_WRITING | FOR_DUMPS | FOR_DEBUG_FILES, 0, 0, "",
	  "a vmlinux and modules' debug files, for crash and gdb",
	  { "--core vmcore -o debug",
	    "--image /boot/vmlinuz-RELEASE --modules /lib/modules/RELEASE -o debug" } },
	{ "adopt", command_adopt, FOR_WRITING | FOR_ADOPT, 1, 1, "ARCHIVE",
	  "use an archive, and add the kernel's symbols to it", { "vmlinux.ctfa" } },
	{ "install", command_install, FOR_WRITING | FOR_READING_TYPES, 1, MANY, "MODULE.ko...",
	  "add the types of out-of-tree modules", { "./mydriver.ko" } },
	{ "complete", command_complete, FOR_QUERY, 2, 2, "COMMAND WORD" },
};

#define FIELD(name) offsetof(struct options, name)

static const struct flag flags[] = {
	{ "file", 'f', "FILE", FIELD(file), FOR_FILE | FOR_DEBUG_FILES | FOR_OOPS,
	  "read this file, not the running kernel" },
	{ "module", 'm', "NAME", FIELD(module), FOR_VIEW, "see types as this module does" },
	{ "parent", 0, "FILE", FIELD(parent), FOR_FILE, "the parent of a child dict" },
	{ "array-order", 0, "ORDER", FIELD(array_order), FOR_VIEW,
	  "c, or reversed as by GCC before 14" },
	{ "json", 0, NULL, FIELD(json), FOR_VIEW | FOR_OOPS, "print JSON" },
	{ "expand", 'E', NULL, FIELD(expand), FOR_SHOW, "show: open nested structs too" },
	{ "hex", 'x', NULL, FIELD(hex), FOR_NUMBERS, "print numbers in hex" },
	{ "depth", 0, "N", FIELD(depth), FOR_VALUES,
	  "print, decode: open only N levels of structs" },
	{ "dump", 0, "FORM", FIELD(dump), FOR_DECODE,
	  "decode: raw, or hex that shows bytes or words" },
	{ "kind", 0, "KIND,...", FIELD(kind), FOR_LIST,
	  "list: struct union enum typedef base func var enumerator macro" },
	{ "size", 0, "N|MIN-MAX", FIELD(size), FOR_LIST, "list: of this size in bytes" },
	{ "embeds", 0, "TYPE", FIELD(embeds), FOR_LIST, "list: with a member of this type" },
	{ "points-to", 0, "TYPE", FIELD(points_to), FOR_LIST, "list: with a pointer to it" },
	{ "bpf", 0, NULL, FIELD(bpf), FOR_HEADER, "header: a vmlinux.h for BPF programs" },
	{ "macros", 0, NULL, FIELD(macros), FOR_HEADER, "header: add the integer macros" },
	{ "all", 0, NULL, FIELD(all), FOR_DIFF, "diff: functions, variables and constants too" },
	{ "output", 'o', "FILE", FIELD(output), FOR_WRITING,
	  "build, debuginfo, install, adopt: where to write" },
	{ "image", 0, "FILE", FIELD(image), FOR_WRITING | FOR_OOPS,
	  "build, debuginfo, install, adopt, oops: a kernel's image" },
	{ "core", 0, "FILE", FIELD(core), FOR_DUMPS, "build, debuginfo, print: a crash dump" },
	{ "btf", 0, "FILE", FIELD(btf), FOR_READING_TYPES, "build, install: a kernel's BTF, raw or ELF" },
	{ "dwarf", 0, "FILE", FIELD(dwarf), FOR_BUILD, "build: a vmlinux, or any ELF file, with DWARF" },
	{ "headers", 0, "DIR", FIELD(headers), FOR_BUILD, "build: add globals and macros from these headers" },
	{ "declare", 0, "FILE", FIELD(declare), FOR_BUILD | FOR_DUMPS,
	  "build, debuginfo, print: add the variables that this C file declares" },
	{ "catalogue", 0, "FILE", FIELD(catalogue), FOR_BUILD, "build: use this catalogue, not ctftool's own" },
	{ "no-catalogue", 0, NULL, FIELD(no_catalogue), FOR_BUILD, "build: use no catalogue of declarations" },
	{ "best", 0, NULL, FIELD(best), FOR_READING_TYPES,
	  "build: use the DWARF and headers at hand, as install always does" },
	{ "modules", 0, "DIR", FIELD(modules), FOR_BUILD | FOR_DEBUG_FILES | FOR_OOPS,
	  "build, debuginfo, oops: that kernel's modules" },
	{ "tree", 0, "DIR", FIELD(tree), FOR_BUILD, "build: a kernel built with KCFLAGS=-gctf" },
	{ "uncompressed", 0, NULL, FIELD(uncompressed), FOR_BUILD,
	  "build: store vmlinux's types and symbols plain, to open sooner" },
	{ "dry-run", 0, NULL, FIELD(dry_run), FOR_ADOPT, "adopt: only check that it is this kernel's" },
};

static_assert(ARRAY_SIZE(flags) <= 64, "a mask has a bit for each flag");

/* What getopt_long() returns for a flag without a letter. */
#define FIRST_FLAG 256

static void print_examples(const struct command *command, unsigned int limit)
{
	unsigned int i;

	for (i = 0; i < limit && command->examples[i]; i++)
		printf("  ctftool %s %s\n", command->name, command->examples[i]);
}

static void print_flags(unsigned int groups)
{
	const struct flag *flag;

	puts("\nOptions:");
	for (flag = flags; flag < flags + ARRAY_SIZE(flags); flag++) {
		g_autofree char *form = g_strdup_printf("%s %s", flag->name, flag->value ?: "");

		if (!(flag->group & groups))
			continue;
		if (flag->letter)
			printf("  -%c, --%-18s %s\n", flag->letter, form, flag->summary);
		else
			printf("      --%-18s %s\n", form, flag->summary);
	}
}

static void print_command_help(const struct command *command)
{
	printf("Usage: ctftool %s [OPTION...] %s\n  %s\n", command->name, command->operands,
	       command->summary ?: "for the shell's completion");
	print_flags(command->groups);
	puts("\nExamples:");
	print_examples(command, ARRAY_SIZE(command->examples));
}

static void print_help(void)
{
	const struct command *command;

	puts("Usage: ctftool [OPTION...] COMMAND [ARG...]\n"
	     "Answers questions about the C types of the running kernel, or of a CTF file.\n\n"
	     "Commands:");
	for (command = commands; command->summary; command++)
		printf("  %-8s %-26s %s\n", command->name, command->operands, command->summary);
	print_flags(~0U);
	puts("  -h, --help               this text, or a command's\n"
	     "  -V, --version\n\nExamples:");
	for (command = commands; command->summary; command++)
		print_examples(command, 1);
	puts("\nExit status: 0 an answer, 1 the question has none, 2 bad usage or a bad file.");
}

static const struct flag *flag_for(int code, char **argv)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(flags); i++) {
		if (code == (flags[i].letter ?: FIRST_FLAG + (int)i))
			return &flags[i];
	}
	if (code == ':')
		die("%s needs a value", argv[optind - 1]);
	if (optopt > 0 && optopt < FIRST_FLAG)
		die("unknown option -%c; see ctftool --help", optopt);
	die("unknown option %s; see ctftool --help", argv[optind - 1]);
}

static bool takes_value(const char *word)
{
	const struct flag *flag;

	for (flag = flags; *word == '-' && flag < flags + ARRAY_SIZE(flags); flag++) {
		if (word[1] == '-' ? !strcmp(word + 2, flag->name) : word[1] && word[1] == flag->letter && !word[2])
			return flag->value;
	}
	return false;
}

/* getopt_long() would take "-22" for options, but passes over " -22". Return: the new words. */
static GPtrArray *shield_negative_numbers(char **argv)
{
	GPtrArray *shielded = g_ptr_array_new_with_free_func(g_free);

	for (argv++; *argv; argv++) {
		if (**argv != '-' || !g_ascii_isdigit((*argv)[1]) || takes_value(argv[-1]))
			continue;
		*argv = g_strconcat(" ", *argv, NULL);
		g_ptr_array_add(shielded, *argv);
	}
	return shielded;
}

/* Return: a bit for each flag that was given. */
static u64 parse_options(int argc, char **argv, struct options *options, bool *wants_help)
{
	struct option known[ARRAY_SIZE(flags) + 3] = {
		{ "help", no_argument, NULL, 'h' }, { "version", no_argument, NULL, 'V' },
	};
	unsigned int i;
	u64 given = 0;
	int code;

	for (i = 0; i < ARRAY_SIZE(flags); i++)
		known[2 + i] = (struct option) {
			flags[i].name, !!flags[i].value, NULL, flags[i].letter ?: FIRST_FLAG + (int)i
		};
	while ((code = getopt_long(argc, argv, ":f:m:o:ExhV", known, NULL)) != -1) {
		const struct flag *flag;

		if (code == 'V') {
			puts("ctftool " KCTF_VERSION);
			exit(EXIT_ANSWERED);
		}
		if (code == 'h') {
			*wants_help = true;
			continue;
		}
		flag = flag_for(code, argv);
		given |= 1ULL << (flag - flags);
		if (flag->field == FIELD(declare)) {
			options->declare = options->declare ?: g_ptr_array_new();
			g_ptr_array_add(options->declare, optarg);
		} else if (flag->value) {
			*(const char **)((char *)options + flag->field) = optarg;
		} else {
			*((bool *)options + flag->field) = true;
		}
	}
	return given;
}

static const struct command *command_named(const char *name)
{
	struct suggestions suggestions;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(commands[i].name, name))
			return &commands[i];
	}
	complain("unknown command %s; see ctftool --help", name);
	suggestions = suggestions_for(name);
	for (i = 0; commands[i].summary; i++)
		suggestions_consider(&suggestions, commands[i].name);
	suggestions_finish(&suggestions);
	exit(EXIT_TROUBLE);
}

static void check_usage(const struct command *command, u64 given, int nr_args)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(flags); i++) {
		if (given >> i & 1 && !(flags[i].group & command->groups))
			die("--%s does not go with %s; see ctftool %s --help", flags[i].name,
			    command->name, command->name);
	}
	if (nr_args < command->min_args || nr_args > command->max_args)
		die("usage: ctftool %s [OPTION...] %s", command->name, command->operands);
}

/*
 * "sizeof(struct page)" is a command and its operand in one word. Leaves the operand in
 * *@word if so, and else moves past the word.
 */
static const struct command *take_command(char ***word)
{
	size_t len = strcspn(**word, "( ");
	g_autofree char *name = g_strndup(**word, len);
	const struct command *command = command_named(name);

	if ((**word)[len])
		**word += len;
	else
		++*word;
	return command;
}

static enum exit_status run(int argc, char **argv)
{
	g_autoptr(GPtrArray) shielded = shield_negative_numbers(argv);
	g_autoptr(GPtrArray) declared = NULL;
	g_autofree char *module = NULL;
	struct invocation invocation = {};
	bool wants_help = false;
	u64 given = parse_options(argc, argv, &invocation.options, &wants_help);
	const struct command *command;

	if (optind < argc && !strcmp(argv[optind], "help")) {
		wants_help = true;
		optind++;
	}
	invocation.args = argv + optind;
	command = optind < argc ? take_command(&invocation.args) : NULL;
	if (wants_help && command)
		print_command_help(command);
	else if (wants_help)
		print_help();
	if (wants_help)
		return EXIT_ANSWERED;
	if (!command)
		die("no command given; see ctftool --help");

	check_usage(command, given, g_strv_length(invocation.args));
	invocation.command = command->name;
	module = invocation.options.module ? paste_module(invocation.options.module) : NULL;
	invocation.options.module = module;
	declared = invocation.options.declare;
	return command->run(&invocation);
}

int main(int argc, char **argv)
{
	enum exit_status status;

	/* Even if our parent ignores it: a closed pipe ends us quietly. */
	signal(SIGPIPE, SIG_DFL);
	catch_truncated_files();
	status = run(argc, argv);
	if (fflush(stdout) || ferror(stdout))
		die("cannot write the answer: %s", strerror(errno));
	return status;
}
