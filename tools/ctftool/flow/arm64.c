// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns arm64's instructions into steps. */

#include <capstone/capstone.h>
#include <elf.h>

#include "flow.h"

#define LINK_REGISTER	30
#define STACK_POINTER	31
#define STEP_SIZE	4

#define FIELD(word, shift, bits)	((word) >> (shift) & (BIT(bits) - 1))
#define IS(word, mask, pattern)		(((word) & (mask)) == (pattern))

/* These are "mrs" with its register left out, since Capstone's releases name system registers apart. */
#define READ_SP_EL0	0xd5384100
#define READ_TPIDR_EL1	0xd538d080

static const char *const names[] = {
	"x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15",
	"x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29",
	"lr", "sp",
};

/* The zero register is no register, which is also how a formula takes 0. */
static u8 register_number(unsigned int reg)
{
	if (reg - ARM64_REG_X0 <= ARM64_REG_X28 - ARM64_REG_X0)
		return reg - ARM64_REG_X0;
	if (reg - ARM64_REG_W0 <= ARM64_REG_W30 - ARM64_REG_W0)
		return reg - ARM64_REG_W0;
	return reg == ARM64_REG_X29 ? 29 : reg == ARM64_REG_X30 ? LINK_REGISTER :
	       reg == ARM64_REG_SP ? STACK_POINTER : NO_REGISTER;
}

static u8 size_of(unsigned int reg)
{
	if (reg - ARM64_REG_Q0 <= ARM64_REG_Q31 - ARM64_REG_Q0)
		return 2 * WORD;
	return reg == ARM64_REG_WZR || reg - ARM64_REG_W0 <= ARM64_REG_W30 - ARM64_REG_W0 ? sizeof(u32) : WORD;
}

static u8 register_in(u32 word, unsigned int shift)
{
	return FIELD(word, shift, 5) == STACK_POINTER ? NO_REGISTER : FIELD(word, shift, 5);
}

/* Capstone 4 lacks the atomic instructions: ldadd and its like, swp, ldapr and cas. */
static bool decode_atomic(u32 word, struct step *step)
{
	bool is_exchange = IS(word, 0x3fa07c00, 0x08a07c00), is_pair = IS(word, 0xbfa07c00, 0x08207c00);

	if (!is_exchange && !is_pair && !IS(word, 0x3f200c00, 0x38200000))
		return false;
	step->memory = plus(FIELD(word, 5, 5), 0);
	step->access_size = is_pair ? WORD << FIELD(word, 30, 1) : 1 << FIELD(word, 30, 2);
	step->writes = !IS(word, 0x3ffffc00, 0x38bfc000);
	if (is_pair)
		step->clobbers = 3ULL << FIELD(word, 16, 5);
	else
		add_transfer(step, EFFECT_LOAD, register_in(word, is_exchange ? 16 : 0), step->access_size, 0);
	return true;
}

static u8 transfer_size(const char *mnemonic, unsigned int reg)
{
	char last = mnemonic[strlen(mnemonic) - 1];

	return last == 'b' ? 1 : last == 'h' ? sizeof(u16) : last == 'w' ? sizeof(u32) : size_of(reg);
}

/* The operands are any status register, the data's, the address, and any step to take afterwards. */
static void decode_transfer(const cs_insn *insn, const cs_arm64_op *memory, struct step *step)
{
	const cs_arm64 *arm64 = &insn->detail->arm64;
	const cs_arm64_op *data = arm64->operands;
	u8 base = register_number(memory->mem.base), size;

	step->writes = *insn->mnemonic == 's';
	if (step->writes && strchr(insn->mnemonic, 'x'))
		step->clobbers = 1ULL << register_number(data++->reg);
	size = transfer_size(insn->mnemonic, data->reg);
	step->memory = (struct formula) {
		base, register_number(memory->mem.index), 1 << memory->shift.value, memory->mem.disp
	};
	for (; data < memory && step->nr_effects < 2; data++) {
		add_transfer(step, step->writes ? EFFECT_STORE : EFFECT_LOAD, register_number(data->reg), size,
			     step->access_size);
		step->access_size += size;
	}
	if (arm64->writeback)
		add_effect(step, EFFECT_ASSIGN, base,
			   plus(base, memory + 1 < arm64->operands + arm64->op_count ? memory[1].imm :
										       memory->mem.disp));
}

/* Return: false unless it is a number or a register, which may be shifted left. */
static bool take_term(const cs_arm64_op *operand, s64 sign, struct formula *sum)
{
	s64 factor = sign * (s64)(1ULL << (operand->shift.value & 63));

	if (operand->shift.value && (operand->shift.type != ARM64_SFT_LSL || operand->shift.value > 48))
		return false;
	if (operand->type == ARM64_OP_IMM)
		sum->offset = (u64)operand->imm * factor;
	else if (operand->type == ARM64_OP_REG)
		*sum = (struct formula) { sum->base, register_number(operand->reg), factor };
	return operand->type == ARM64_OP_IMM || operand->type == ARM64_OP_REG;
}

static bool is_one_of(const char *mnemonic, const char *words)
{
	const char *found = strstr(words, mnemonic);

	while (found && (found[-1] != ' ' || found[strlen(mnemonic)] != ' '))
		found = strstr(found + 1, mnemonic);
	return found;
}

/* Return: whether the effect says all that the instruction does. */
static bool assign(const cs_insn *insn, struct step *step)
{
	const cs_arm64_op *operands = insn->detail->arm64.operands;
	enum effect_kind kind = size_of(operands->reg) == WORD ? EFFECT_ASSIGN : EFFECT_NARROW;
	u8 reg = register_number(operands[0].reg), first = register_number(operands[1].reg);
	struct formula sum = plus(NO_REGISTER, 0);
	const char *name = insn->mnemonic;

	if (is_one_of(name, " mov movz adrp adr ") && take_term(operands + 1, 1, &sum)) {
		add_effect(step, kind, reg, sum);
	} else if (is_one_of(name, " movn ") && take_term(operands + 1, 1, &sum)) {
		add_effect(step, kind, reg, plus(NO_REGISTER, ~sum.offset));
	} else if (is_one_of(name, " add adds sub subs ") ||
		   (!strcmp(name, "orr") && first == NO_REGISTER)) {
		sum.base = first;
		if (!take_term(operands + 2, *name == 's' ? -1 : 1, &sum))
			return false;
		add_effect(step, kind, reg, sum);
	} else if (is_one_of(name, " sxtw uxtw sxth uxth sxtb uxtb ")) {
		add_effect(step, EFFECT_NARROW, reg, plus(first, 0));
	} else if (is_one_of(name, " lsl sbfiz ubfiz ") && operands[2].type == ARM64_OP_IMM && operands[2].imm < 32) {
		add_effect(step, *name == 'l' ? kind : EFFECT_NARROW, reg,
			   (struct formula) { NO_REGISTER, first, 1LL << operands[2].imm });
	} else if (!strcmp(name, "lsr") && operands[2].type == ARM64_OP_IMM && operands[2].imm == 3 &&
		   kind == EFFECT_ASSIGN) {
		add_effect(step, EFFECT_SHADOW, reg, plus(first, 0));
	} else if (is_one_of(name, " mul smull umull madd smaddl umaddl ")) {
		add_effect(step, EFFECT_MULTIPLY, reg, (struct formula) {
			strstr(name, "add") ? register_number(operands[3].reg) : NO_REGISTER, first, 1,
			register_number(operands[2].reg)
		});
	} else if (!strcmp(name, "csel") && kind == EFFECT_ASSIGN) {
		add_effect(step, EFFECT_CHOOSE, reg, (struct formula) { register_number(operands[2].reg), first });
	} else {
		return false;
	}
	return true;
}

static void decode_control(const cs_insn *insn, struct step *step)
{
	const cs_arm64 *arm64 = &insn->detail->arm64;
	const cs_arm64_op *last = arm64->operands + max(arm64->op_count, 1) - 1;
	const char *name = insn->mnemonic;

	if (is_one_of(name, " bl blr "))
		step->control = CALLS;
	else if (is_one_of(name, " b br "))
		step->control = JUMPS;
	else if (g_str_has_prefix(name, "b.") || is_one_of(name, " cbz cbnz tbz tbnz "))
		step->control = BRANCHES;
	else if (is_one_of(name, " ret brk eret udf "))
		step->control = *name == 'r' ? RETURNS : STOPS;
	if (step->control == GOES_ON || step->control >= RETURNS)
		return;
	if (last->type == ARM64_OP_IMM)
		step->target = last->imm;
	else
		step->target_register = register_number(last->reg);
}

static void find_condition(const cs_insn *insn, struct step *step)
{
	const cs_arm64 *arm64 = &insn->detail->arm64;
	bool is_branch = is_one_of(insn->mnemonic, " cbz cbnz ");

	step->sets_flags = is_branch || step->control == CALLS ||
			   is_one_of(insn->mnemonic, " cmp cmn tst ccmp ccmn adds subs ands bics negs adcs sbcs ");
	if ((is_branch || (!strcmp(insn->mnemonic, "cmp") && arm64->operands[1].type == ARM64_OP_IMM &&
			   !arm64->operands[1].imm)) && size_of(arm64->operands->reg) == WORD)
		step->tested = register_number(arm64->operands->reg);
	if (is_branch ? insn->id == ARM64_INS_CBZ : arm64->cc == ARM64_CC_EQ)
		step->condition = ON_ZERO;
	else if (is_branch || arm64->cc == ARM64_CC_NE)
		step->condition = ON_NOT_ZERO;
}

static void decode_known(const cs_insn *insn, struct step *step)
{
	const cs_arm64 *arm64 = &insn->detail->arm64;
	unsigned int i;

	decode_control(insn, step);
	find_condition(insn, step);
	step->is_padding = insn->id == ARM64_INS_NOP;
	/* Hints sign the return address, and "movk" puts in what the kernel works out as it boots. */
	step->is_changeable = step->control != GOES_ON || g_str_has_prefix(insn->mnemonic, "mov") ||
			      !arm64->op_count || is_one_of(insn->mnemonic, " hint lsr ");
	if (step->control != GOES_ON || !arm64->op_count || arm64->operands->type != ARM64_OP_REG ||
	    is_one_of(insn->mnemonic, " cmp cmn tst ccmp ccmn "))
		return;
	for (i = 1; i < arm64->op_count; i++) {
		if (arm64->operands[i].type == ARM64_OP_MEM) {
			decode_transfer(insn, &arm64->operands[i], step);
			return;
		}
	}
	if (arm64->op_count < 2 || !assign(insn, step))
		step->clobbers = 1ULL << register_number(arm64->operands->reg);
}

static bool decode(const u8 *bytes, size_t size, u64 address, struct step *step, char **text)
{
	static cs_insn *insn;
	static csh handle;
	bool is_known;
	u32 word;

	if (!handle && (cs_open(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &handle) ||
			cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON)))
		die("this Capstone does not know arm64");
	insn = insn ?: cs_malloc(handle);
	if (!insn)
		die_of_no_memory();
	if (size < STEP_SIZE)
		return false;
	word = get_unaligned_le32(bytes);
	*step = (struct step) { address, STEP_SIZE, GOES_ON, 0, NO_REGISTER, NO_REGISTER };
	is_known = cs_disasm_iter(handle, &bytes, &size, &(uint64_t) { address }, insn);
	if (text)
		*text = is_known ? g_strchomp(g_strconcat(insn->mnemonic, " ", insn->op_str, NULL)) :
				   g_strdup_printf(".inst %#010x", word);
	if (IS(word, ~0x1fU, READ_SP_EL0) || IS(word, ~0x1fU, READ_TPIDR_EL1))
		add_effect(step, IS(word, ~0x1fU, READ_SP_EL0) ? EFFECT_CURRENT : EFFECT_CPU_OFFSET,
			   register_in(word, 0), plus(NO_REGISTER, 0));
	else if (decode_atomic(word, step))
		return true;
	else if (is_known)
		decode_known(insn, step);
	else
		step->clobbers = 1ULL << register_in(word, 0);
	return true;
}

static u8 thunk_register(const char *name)
{
	return NO_REGISTER;
}

static u32 with_field(u32 word, unsigned int shift, unsigned int bits, u64 value)
{
	return (word & ~((BIT(bits) - 1) << shift)) | FIELD(value, 0, bits) << shift;
}

static u32 relocate(u32 type, u8 *place, u64 address, u64 value)
{
	static const u32 low_bits[] = {
		R_AARCH64_LDST8_ABS_LO12_NC, R_AARCH64_LDST16_ABS_LO12_NC, R_AARCH64_LDST32_ABS_LO12_NC,
		R_AARCH64_LDST64_ABS_LO12_NC,
	};
	u64 pages = (value >> 12) - (address >> 12), distance = value - address;
	u32 word = get_unaligned_le32(place), i;

	if (type == R_AARCH64_PREL32)
		word = distance;
	else if (type == R_AARCH64_CALL26 || type == R_AARCH64_JUMP26)
		word = with_field(word, 0, 26, distance >> 2);
	else if (type == R_AARCH64_CONDBR19)
		word = with_field(word, 5, 19, distance >> 2);
	else if (type == R_AARCH64_ADR_PREL_PG_HI21)
		word = with_field(with_field(word, 29, 2, pages), 5, 19, pages >> 2);
	else if (type == R_AARCH64_ADD_ABS_LO12_NC)
		word = with_field(word, 10, 12, value);
	for (i = 0; i < ARRAY_SIZE(low_bits); i++)
		word = type == low_bits[i] ? with_field(word, 10, 12, FIELD(value, 0, 12) >> i) : word;
	word = htole32(word);
	memcpy(place, &word, sizeof(word));
	return sizeof(word);
}

const struct machine arm64_machine = {
	.elf_machine = EM_AARCH64,
	.register_names = names,
	.nr_registers = ARRAY_SIZE(names),
	.stack_pointer = STACK_POINTER,
	.arguments = { 0, 1, 2, 3, 4, 5, 6, 7 },
	.nr_arguments = 8,
	.results = { 0, 1 },
	.call_clobbers = (BIT(18) - 1) | BIT(LINK_REGISTER),
	.passes_by_reference = true,
	.decode = decode,
	.thunk_register = thunk_register,
	.relocate = relocate,
};
