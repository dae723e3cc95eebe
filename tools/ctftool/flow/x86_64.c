// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns x86-64's instructions into steps. */

#include <capstone/capstone.h>
#include <elf.h>

#include "flow.h"

enum { RAX, RDX, RCX, RBX, RSI, RDI, RBP, RSP, R8, R9, R10, R11, NR_GENERAL = 16 };

/* What the image has in place of a number that the kernel works out as it boots. */
#define RUNTIME_CONSTANT	0x0123456789abcdef
#define RUNTIME_SHIFT		12

static const char *const names[NR_GENERAL] = {
	"RAX", "RDX", "RCX", "RBX", "RSI", "RDI", "RBP", "RSP",
	"R08", "R09", "R10", "R11", "R12", "R13", "R14", "R15",
};

static u8 register_number(unsigned int reg)
{
	static const x86_reg legacy[R8][5] = {
		{ X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL, X86_REG_AH },
		{ X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL, X86_REG_DH },
		{ X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL, X86_REG_CH },
		{ X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL, X86_REG_BH },
		{ X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL },
		{ X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL },
		{ X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL },
		{ X86_REG_RSP, X86_REG_ESP, X86_REG_SP, X86_REG_SPL },
	};
	static const x86_reg eighths[] = { X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B };
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(eighths); i++) {
		if (reg - eighths[i] < NR_GENERAL - R8)
			return R8 + reg - eighths[i];
	}
	for (i = 0; reg && i < R8 * ARRAY_SIZE(*legacy); i++) {
		if (legacy[i / ARRAY_SIZE(*legacy)][i % ARRAY_SIZE(*legacy)] == reg)
			return i / ARRAY_SIZE(*legacy);
	}
	return NO_REGISTER;
}

static struct formula formula_of(const cs_insn *insn, const x86_op_mem *memory)
{
	return (struct formula) {
		register_number(memory->base), register_number(memory->index), memory->scale,
		memory->disp + (memory->base == X86_REG_RIP ? insn->address + insn->size : 0),
	};
}

/* Return: the register that has the operand, after a load if it is in memory. */
static u8 source_of(const cs_x86_op *operand, struct step *step)
{
	if (operand->type == X86_OP_REG)
		return register_number(operand->reg);
	if (operand->type == X86_OP_MEM)
		add_transfer(step, EFFECT_LOAD, SCRATCH, operand->size, 0);
	else
		add_effect(step, EFFECT_ASSIGN, SCRATCH, plus(NO_REGISTER, operand->imm));
	return SCRATCH;
}

static bool is_general(const cs_x86_op *operand)
{
	return operand->type == X86_OP_REG && register_number(operand->reg) != NO_REGISTER;
}

static bool is_move(unsigned int id)
{
	return id == X86_INS_MOV || id == X86_INS_MOVABS || id == X86_INS_MOVZX || id == X86_INS_MOVSX ||
	       id == X86_INS_MOVSXD;
}

/* For an instruction that writes a whole register. Return: whether the effects say all that it does. */
static bool assign(const cs_insn *insn, struct step *step)
{
	const cs_x86_op *to = insn->detail->x86.operands, *from = to + 1;
	enum effect_kind kind = to->size == WORD ? EFFECT_ASSIGN : EFFECT_NARROW;
	bool is_binary = insn->detail->x86.op_count > 1, is_constant = is_binary && from->type == X86_OP_IMM;
	u8 reg = register_number(to->reg);

	if (is_binary && from->type == X86_OP_REG && !is_general(from))
		return false;
	if (is_move(insn->id) && from->type == X86_OP_MEM)
		add_transfer(step, EFFECT_LOAD, reg, from->size, 0);
	else if (is_move(insn->id))
		add_effect(step, from->size == WORD || is_constant ? kind : EFFECT_NARROW, reg,
			   plus(source_of(from, step), 0));
	else if (insn->id == X86_INS_LEA)
		add_effect(step, kind, reg, formula_of(insn, &from->mem));
	else if (insn->id == X86_INS_ADD || insn->id == X86_INS_SUB)
		add_effect(step, kind, reg,
			   (struct formula) { reg, source_of(from, step), insn->id == X86_INS_ADD ? 1 : -1 });
	else if (insn->id == X86_INS_INC || insn->id == X86_INS_DEC)
		add_effect(step, kind, reg, plus(reg, insn->id == X86_INS_INC ? 1 : -1));
	else if (insn->id == X86_INS_XOR && from->type == X86_OP_REG && from->reg == to->reg)
		add_effect(step, EFFECT_ASSIGN, reg, plus(NO_REGISTER, 0));
	else if (insn->id == X86_INS_SHL && is_constant && from->imm < 32)
		add_effect(step, kind, reg, (struct formula) { NO_REGISTER, reg, 1LL << from->imm });
	else if (insn->id == X86_INS_SHR && is_constant && from->imm == 3 && to->size == WORD)
		add_effect(step, EFFECT_SHADOW, reg, plus(reg, 0));
	else if (insn->id == X86_INS_IMUL && insn->detail->x86.op_count == 3)
		add_effect(step, kind, reg, (struct formula) { NO_REGISTER, source_of(from, step), from[1].imm });
	else if (g_str_has_prefix(insn->mnemonic, "cmov") && to->size == WORD)
		add_effect(step, EFFECT_CHOOSE, reg, (struct formula) { reg, source_of(from, step) });
	else
		return false;
	return true;
}

static void use_stack(struct step *step, enum effect_kind kind, u8 reg)
{
	step->memory = plus(RSP, kind == EFFECT_STORE ? -WORD : 0);
	step->access_size = WORD;
	step->writes = kind == EFFECT_STORE;
	add_transfer(step, kind, reg, WORD, 0);
}

/* Return: whether the effects say all that the instruction does to registers. */
static bool add_effects(const cs_insn *insn, struct step *step)
{
	const cs_x86_op *first = insn->detail->x86.operands, *second = first + 1;
	unsigned int count = insn->detail->x86.op_count;

	if (insn->id == X86_INS_PUSH || insn->id == X86_INS_POP || insn->id == X86_INS_PUSHFQ ||
	    insn->id == X86_INS_POPFQ) {
		bool is_push = insn->id == X86_INS_PUSH || insn->id == X86_INS_PUSHFQ;

		if (!step->access_size)
			use_stack(step, is_push ? EFFECT_STORE : EFFECT_LOAD,
				  count && is_general(first) ? register_number(first->reg) : SCRATCH);
		add_effect(step, EFFECT_ASSIGN, RSP, plus(RSP, is_push ? -WORD : WORD));
	} else if (insn->id == X86_INS_CDQE) {
		add_effect(step, EFFECT_NARROW, RAX, plus(RAX, 0));
	} else if (count == 2 && first->type == X86_OP_MEM && is_general(second) && insn->id != X86_INS_MOV) {
		if (insn->id != X86_INS_XCHG && insn->id != X86_INS_CMPXCHG)
			return false;
		add_transfer(step, EFFECT_LOAD, SCRATCH, first->size, 0);
		add_transfer(step, EFFECT_STORE, register_number(second->reg), first->size, 0);
		add_effect(step, EFFECT_ASSIGN, insn->id == X86_INS_XCHG ? register_number(second->reg) : RAX,
			   plus(SCRATCH, 0));
	} else if (insn->id == X86_INS_MOV && first->type == X86_OP_MEM) {
		add_transfer(step, EFFECT_STORE, source_of(second, step), first->size, 0);
	} else {
		return count && is_general(first) && first->size >= sizeof(u32) && assign(insn, step);
	}
	return true;
}

static void add_clobbers(csh handle, const cs_insn *insn, struct step *step)
{
	const cs_x86_op *operands = insn->detail->x86.operands;
	cs_regs read, written;
	u8 nr_read, nr_written = 0, i;

	/* Capstone 4 says that these write their first operand. */
	if (insn->id == X86_INS_TEST || insn->id == X86_INS_CMP || insn->id == X86_INS_BT)
		return;
	cs_regs_access(handle, insn, read, &nr_read, written, &nr_written);
	for (i = 0; i < nr_written; i++)
		step->clobbers |= 1ULL << register_number(written[i]);
	if (insn->detail->x86.op_count && is_general(operands))
		step->clobbers |= 1ULL << register_number(operands->reg);
	if (insn->id == X86_INS_CMPXCHG)
		step->clobbers |= 1ULL << RAX;
	if ((insn->id == X86_INS_XADD || insn->id == X86_INS_XCHG) && is_general(operands + 1))
		step->clobbers |= 1ULL << register_number(operands[1].reg);
}

static void find_memory(const cs_insn *insn, struct step *step)
{
	const cs_x86 *x86 = &insn->detail->x86;
	bool only_reads = insn->id == X86_INS_TEST || insn->id == X86_INS_CMP || insn->id == X86_INS_BT ||
			  insn->id == X86_INS_PUSH || step->control != GOES_ON ||
			  strstr(insn->mnemonic, "mul") || strstr(insn->mnemonic, "div");
	unsigned int i;

	for (i = x86->op_count; i--;) {
		const cs_x86_op *operand = &x86->operands[i];

		/* KASLR moves an absolute address, which is in the top 2 GB. */
		step->is_changeable |= (operand->type == X86_OP_IMM ? operand->imm :
					operand->type == X86_OP_MEM ? operand->mem.disp : 0) < -0x1000000;
		if (operand->type != X86_OP_MEM || insn->id == X86_INS_LEA || step->is_padding ||
		    g_str_has_prefix(insn->mnemonic, "prefetch"))
			continue;
		step->memory = formula_of(insn, &operand->mem);
		step->access_size = operand->size;
		step->writes = !i && !only_reads;
		step->is_percpu = operand->mem.segment == X86_REG_GS;
		step->is_repeated = g_str_has_prefix(insn->mnemonic, "rep");
	}
}

static void find_condition(const cs_insn *insn, struct step *step)
{
	const cs_x86_op *operands = insn->detail->x86.operands;

	step->sets_flags = !is_move(insn->id) && insn->id != X86_INS_LEA && insn->id != X86_INS_POP &&
			   !g_str_has_prefix(insn->mnemonic, "cmov") && step->control != BRANCHES;
	if (insn->id == X86_INS_TEST && is_general(operands) && operands->size == WORD &&
	    operands[1].type == X86_OP_REG && operands[1].reg == operands->reg)
		step->tested = register_number(operands->reg);
	if (insn->id == X86_INS_JE || insn->id == X86_INS_CMOVE)
		step->condition = ON_ZERO;
	else if (insn->id == X86_INS_JNE || insn->id == X86_INS_CMOVNE)
		step->condition = ON_NOT_ZERO;
}

static enum control control_of(csh handle, const cs_insn *insn)
{
	switch (insn->id) {
	case X86_INS_CALL:
		return CALLS;
	case X86_INS_JMP:
		return JUMPS;
	case X86_INS_RET:
		return RETURNS;
	case X86_INS_UD2:
	case X86_INS_INT3:
	case X86_INS_IRETQ:
	case X86_INS_SYSRET:
		return STOPS;
	default:
		return cs_insn_group(handle, insn, X86_GRP_JUMP) ? BRANCHES : GOES_ON;
	}
}

static bool is_changeable(const cs_insn *insn, const struct step *step)
{
	const cs_x86_op *last = insn->detail->x86.operands + max(insn->detail->x86.op_count, 1) - 1;

	return step->is_padding || step->control != GOES_ON || step->is_percpu ||
	       insn->id == X86_INS_ENDBR64 || insn->detail->x86.prefix[0] == X86_PREFIX_LOCK ||
	       (last->type == X86_OP_IMM && (last->imm == RUNTIME_CONSTANT ||
					     (insn->id == X86_INS_SHR && last->imm == RUNTIME_SHIFT)));
}

static csh open_decoder(cs_opt_value syntax)
{
	csh handle;

	if (cs_open(CS_ARCH_X86, CS_MODE_64, &handle))
		die("this Capstone does not know x86-64");
	cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);
	cs_option(handle, CS_OPT_SYNTAX, syntax);
	return handle;
}

/* As objdump and the kernel's own scripts write it. */
static char *text_of_instruction(const u8 *bytes, size_t size, u64 address)
{
	csh handle = open_decoder(CS_OPT_SYNTAX_ATT);
	char *text = NULL;
	cs_insn *insn;

	if (cs_disasm(handle, bytes, size, address, 1, &insn)) {
		text = g_strchomp(g_strconcat(insn->mnemonic, " ", insn->op_str, NULL));
		cs_free(insn, 1);
	}
	cs_close(&handle);
	return text;
}

/* Capstone 4 lacks "ud1", with which UBSAN and WARN() trap. Return: its length, or 0. */
static size_t trap_length(const u8 *bytes, size_t size)
{
	size_t at = size && (*bytes == 0x67 || *bytes == 0x48), extra;

	at += at && size > 1 && bytes[1] == 0x48;
	if (size < at + 3 || bytes[at] != 0x0f || bytes[at + 1] != 0xb9)
		return 0;
	extra = bytes[at + 2] >> 6 == 1 ? 1 : bytes[at + 2] >> 6 == 2 || (bytes[at + 2] & 0xc7) == 5 ? 4 : 0;
	return min(at + 3 + extra, size);
}

static bool decode(const u8 *bytes, size_t size, u64 address, struct step *step, char **text)
{
	static cs_insn *insn;
	static csh handle;
	const cs_x86_op *first;

	handle = handle ?: open_decoder(CS_OPT_SYNTAX_INTEL);
	insn = insn ?: cs_malloc(handle);
	if (!insn)
		die_of_no_memory();
	if (text)
		*text = text_of_instruction(bytes, size, address);
	*step = (struct step) { address, trap_length(bytes, size), STOPS, 0, NO_REGISTER, NO_REGISTER };
	if (step->size)
		return true;
	if (!cs_disasm_iter(handle, &bytes, &size, &(uint64_t) { address }, insn))
		return false;
	first = insn->detail->x86.operands;
	step->size = insn->size;
	step->control = control_of(handle, insn);
	step->is_padding = insn->id == X86_INS_NOP || insn->id == X86_INS_INT3;
	find_memory(insn, step);
	find_condition(insn, step);
	step->is_changeable |= is_changeable(insn, step);
	if (step->control == GOES_ON && !step->is_padding && !add_effects(insn, step))
		add_clobbers(handle, insn, step);
	else if (step->control == GOES_ON || step->control >= RETURNS)
		return true;
	else if (first->type == X86_OP_IMM)
		step->target = first->imm;
	else
		step->target_register = source_of(first, step);
	return true;
}

static u8 thunk_register(const char *name)
{
	const char *suffix = g_str_has_prefix(name, "__x86_indirect_") ? strrchr(name, '_') + 1 : "";
	u8 reg;

	for (reg = 0; *suffix && reg < NR_GENERAL; reg++) {
		if (!g_ascii_strcasecmp(suffix, names[reg]) || (reg >= R8 && atoi(suffix + 1) == reg))
			return reg;
	}
	return NO_REGISTER;
}

static u32 relocate(u32 type, u8 *place, u64 address, u64 value)
{
	u32 size = type == R_X86_64_64 || type == R_X86_64_PC64 ? sizeof(u64) : sizeof(u32);

	if (type == R_X86_64_PC32 || type == R_X86_64_PLT32 || type == R_X86_64_PC64)
		value -= address;
	value = htole64(value);
	memcpy(place, &value, size);
	return size;
}

const struct machine x86_64_machine = {
	.elf_machine = EM_X86_64,
	.register_names = names,
	.nr_registers = NR_GENERAL,
	.stack_pointer = RSP,
	.arguments = { RDI, RSI, RDX, RCX, R8, R9 },
	.nr_arguments = 6,
	.results = { RAX, RDX },
	.call_clobbers = BIT(RAX) | BIT(RDX) | BIT(RCX) | BIT(RSI) | BIT(RDI) | 0xf << R8,
	.first_stack_argument = WORD,
	.decode = decode,
	.thunk_register = thunk_register,
	.relocate = relocate,
};
