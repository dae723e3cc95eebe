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
	{ "check", command_check, "", "validate, and report impossible layouts", "-f module.ko" },
	{ "dump", command_dump, "", "print every record", "-m xfs" },
	{ "build", command_build, "[SOURCE]", "make an archive; by default, the running kernel's",
	  "--image /boot/vmlinuz-RELEASE --modules /lib/modules/RELEASE" },
	{ "install", command_install, "MODULE.ko...", "add the types of out-of-tree modules",
	  "./mydriver.ko" },
};

enum long_option {
	OPT_PARENT = 256,
	OPT_ARRAY_ORDER,
	OPT_TREE,
	OPT_IMAGE,
	OPT_MODULES,
	OPT_BTF,
};

static const struct option long_options[] = {
	{ "file", required_argument, NULL, 'f' },
	{ "module", required_argument, NULL, 'm' },
	{ "parent", required_argument, NULL, OPT_PARENT },
	{ "array-order", required_argument, NULL, OPT_ARRAY_ORDER },
	{ "output", required_argument, NULL, 'o' },
	{ "tree", required_argument, NULL, OPT_TREE },
	{ "image", required_argument, NULL, OPT_IMAGE },
	{ "modules", required_argument, NULL, OPT_MODULES },
	{ "btf", required_argument, NULL, OPT_BTF },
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
		printf("  %-9s %-13s %s\n", command->name, command->operands, command->summary);
	puts("\nOptions:\n"
	     "  -f, --file FILE     read an ELF file, archive or dict, not the running kernel\n"
	     "  -m, --module NAME   see types as this module does (default: vmlinux)\n"
	     "      --parent FILE   the parent of a child dict\n"
	     "      --array-order c|reversed\n"
	     "                      how FILE stores a[2][3]; GCC before 14 reverses it\n"
	     "  -o, --output FILE   where build or install writes\n"
	     "  -h, --help          print this text\n"
	     "  -V, --version       print the version\n\n"
	     "Sources for build:\n"
	     "      --image FILE    a kernel image that has BTF, compressed or not\n"
	     "      --btf FILE      a kernel's BTF, raw or in an ELF file\n"
	     "      --modules DIR   with either of those, the kernel's modules\n"
	     "      --tree DIR      the objects of a kernel built with KCFLAGS=-gctf\n\n"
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
		case OPT_ARRAY_ORDER:
			options->array_order = optarg;
			break;
		case 'o':
			options->output = optarg;
			break;
		case OPT_TREE:
			options->tree = optarg;
			break;
		case OPT_IMAGE:
			options->image = optarg;
			break;
		case OPT_MODULES:
			options->modules = optarg;
			break;
		case OPT_BTF:
			options->btf = optarg;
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
	bool is_build = command->run == command_build;
	bool writes = is_build || command->run == command_install;

	if (writes && (options->file || options->module || options->parent || options->array_order))
		die("-f, -m, --parent and --array-order do not go with %s", command->name);
	if (!writes && (options->output || options->image || options->btf))
		die("-o, --image and --btf go only with build and install");
	if (!is_build && (options->tree || options->modules))
		die("--tree and --modules go only with build");
	if ((is_build || !*command->operands) == !!*invocation->args)
		die("usage: ctftool %s %s; see ctftool --help", command->name, command->operands);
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
