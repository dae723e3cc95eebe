// SPDX-License-Identifier: GPL-2.0-or-later

#include <getopt.h>

#include "ctftool.h"

struct command {
	const char *name;
	enum exit_status (*run)(const struct invocation *invocation);
	const char *operands;
	const char *summary;
	const char *example;
};

static const struct command commands[] = {
	{ "sizeof", command_ask, "TYPE-OR-PATH", "size in bytes", "'struct page *'" },
	{ "offsetof", command_ask, "PATH", "offset in bytes", "'task_struct.pid_links[2].pprev'" },
	{ "bits", command_ask, "PATH", "offset and width in bits", "sk_buff.cloned" },
	{ "value", command_ask, "ENUMERATOR", "value of an enum constant", "PIDTYPE_SID" },
	{ "at", command_ask, "TYPE+OFFSET", "members that cover a byte", "task_struct+0x18" },
	{ "show", command_show, "NAME", "C definition, with offsets and sizes", "vfs_read" },
	{ "build", command_build, "--tree DIR [-o FILE]", "make an archive",
	  "--tree ~/linux -o vmlinux.ctfa" },
};

enum long_option {
	OPT_PARENT = 256,
	OPT_TREE,
};

static const struct option long_options[] = {
	{ "file", required_argument, NULL, 'f' },
	{ "module", required_argument, NULL, 'm' },
	{ "parent", required_argument, NULL, OPT_PARENT },
	{ "output", required_argument, NULL, 'o' },
	{ "tree", required_argument, NULL, OPT_TREE },
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, 'V' },
	{}
};

static void print_help(void)
{
	const struct command *command;

	puts("Usage: ctftool [OPTION...] COMMAND [ARG...]\n"
	     "Answers questions about the C types of the running kernel, or of a CTF file.\n\n"
	     "Commands:");
	for (command = commands; command < commands + ARRAY_SIZE(commands); command++)
		printf("  %-9s %-21s %s\n", command->name, command->operands, command->summary);
	puts("\nOptions:\n"
	     "  -f, --file FILE     read an ELF file, archive or dict, not the running kernel\n"
	     "  -m, --module NAME   see types as this module does (default: vmlinux)\n"
	     "      --parent FILE   the parent of a child dict\n"
	     "  -o, --output FILE   where build writes (default: vmlinux.ctfa)\n"
	     "      --tree DIR      build from a kernel compiled with KCFLAGS=-gctf\n"
	     "  -h, --help          print this text\n"
	     "  -V, --version       print the version\n\n"
	     "Examples:");
	for (command = commands; command < commands + ARRAY_SIZE(commands); command++)
		printf("  ctftool %s %s\n", command->name, command->example);
	puts("\nExit status: 0 an answer, 1 the question has none, 2 bad usage or a bad file.");
}

/* Return: false if an option was the whole request. */
static bool parse_options(int argc, char **argv, struct options *options)
{
	int option;

	while ((option = getopt_long(argc, argv, ":f:m:o:hV", long_options, NULL)) != -1) {
		switch (option) {
		case 'f':
			options->file = optarg;
			break;
		case 'm':
			options->module = optarg;
			break;
		case OPT_PARENT:
			options->parent = optarg;
			break;
		case 'o':
			options->output = optarg;
			break;
		case OPT_TREE:
			options->tree = optarg;
			break;
		case 'h':
			print_help();
			return false;
		case 'V':
			puts("ctftool " KCTF_VERSION);
			return false;
		case ':':
			die("%s needs a value", argv[optind - 1]);
		default:
			if (optopt)
				die("unknown option -%c; see ctftool --help", optopt);
			die("unknown option %s; see ctftool --help", argv[optind - 1]);
		}
	}
	return true;
}

static void check_usage(const struct command *command, const struct invocation *invocation)
{
	const struct options *options = &invocation->options;

	if (command->run == command_build) {
		if (options->file || options->module || options->parent || *invocation->args)
			die("usage: ctftool build %s", command->operands);
	} else if (options->output || options->tree) {
		die("-o and --tree go only with build");
	} else if (!*invocation->args) {
		die("usage: ctftool %s %s", command->name, command->operands);
	}
}

static enum exit_status run(int argc, char **argv)
{
	struct invocation invocation = {};
	const struct command *command;

	if (!parse_options(argc, argv, &invocation.options))
		return EXIT_ANSWERED;
	if (optind == argc)
		die("no command given; see ctftool --help");
	invocation.command = argv[optind];
	invocation.args = argv + optind + 1;

	for (command = commands; command < commands + ARRAY_SIZE(commands); command++) {
		if (strcmp(command->name, invocation.command))
			continue;
		check_usage(command, &invocation);
		return command->run(&invocation);
	}
	die("unknown command %s; see ctftool --help", invocation.command);
}

int main(int argc, char **argv)
{
	enum exit_status status = run(argc, argv);

	if (fflush(stdout) || ferror(stdout))
		die("cannot write the answer: %s", strerror(errno));
	return status;
}
