// The warp functions, with CUDA's meaning, in a version for each kind of target. The ids that they
// use are of size_t.
#include "groups.h"

// CUDA C can only reinterpret through memory, which hides from Exchanges what a shuffle moves.
BUILTIN uint gantry_bits_of(float x) { return as_uint(x); }

// The shuffles and votes of a target that can read from a work-item and gather votes.
#define FROM_READS(kind)                                                                           \
  BUILTIN uint gantry_##kind##_shuffle(uint mask, uint value, uint lane, uint width) {             \
    return kind##_read(value, (own_id() & -width) + (lane & (width - 1)));                         \
  }                                                                                                \
  BUILTIN uint gantry_##kind##_shuffle_up(uint mask, uint value, uint distance, uint width) {      \
    uint other = kind##_read(value, own_id() - distance % WARP);                                   \
    return (own_id() & (width - 1)) >= distance % WARP ? other : value;                            \
  }                                                                                                \
  BUILTIN uint gantry_##kind##_shuffle_down(uint mask, uint value, uint distance, uint width) {    \
    uint other = kind##_read(value, own_id() + distance % WARP);                                   \
    return (own_id() & (width - 1)) + distance % WARP < width ? other : value;                     \
  }                                                                                                \
  BUILTIN uint gantry_##kind##_shuffle_xor(uint mask, uint value, uint flips, uint width) {        \
    uint other = kind##_swap(value, flips % WARP);                                                 \
    return (own_id() ^ flips % WARP) <= (own_id() | (width - 1)) ? other : value;                  \
  }                                                                                                \
  BUILTIN uint gantry_##kind##_ballot(uint mask, int holds) { return kind##_votes(holds) & mask; } \
  BUILTIN uint gantry_##kind##_active(void) { return kind##_votes(1); }                            \
  BUILTIN uint gantry_##kind##_default_mask(void) { return EVERY_LANE; }

// With no warps in hardware, lanes exchange through slots of local memory. A slot holds zero except
// during an exchange, so that is what a lane gives that is not there.

// Waits for the other lanes that come this way; see EmulatedWarps.
BUILTIN void gantry_meet(void);

// The start of an exchange, which gives the bank of slots to read, and its end; see Exchanges.
BUILTIN int gantry_offer(uint value);
BUILTIN void gantry_withdraw(int bank);

HELPER local uint *slot(int bank, int id) { return gantry_scratch_lanes() + (bank + id + (int)WARP); }

BUILTIN void gantry_put(int bank, uint value) { *slot(bank, own_id()) = value; }
BUILTIN uint gantry_get(int bank) { return *slot(bank, own_id()); }

BUILTIN void gantry_clear_lanes(int bank) {
  *slot(bank, own_id()) = 0;
  if (group_size() % WARP != 0 && own_id() == 0)
    for (uint absent = group_size(); absent % WARP != 0; absent++) *slot(bank, absent) = 0;
}

HELPER uint emulated_read(uint value, uint from) {
  int bank = gantry_offer(value);
  uint other = *slot(bank, from);
  gantry_withdraw(bank);
  return other;
}

// Flipping one bit is a choice between two shifts, which a vector reads without a gather.
HELPER uint emulated_swap(uint value, uint flips) {
  int bank = gantry_offer(value);
  uint id = own_id(), below = *slot(bank, id - flips), above = *slot(bank, id + flips);
  uint other = (flips & (flips - 1)) != 0 ? *slot(bank, id ^ flips) : (id & flips) != 0 ? below : above;
  gantry_withdraw(bank);
  return other;
}

HELPER uint emulated_votes(int holds) {
  int bank = gantry_offer((uint)(holds != 0) << own_lane());
  uint votes = 0;
  FOR_EACH(lane, WARP) votes |= *slot(bank, (own_id() & -WARP) + lane);
  gantry_withdraw(bank);
  return votes;
}

FROM_READS(emulated)
BUILTIN void gantry_emulated_sync(uint mask) { gantry_meet(); }

// Each warp notes the lanes that missed a call, and some that went on without them; see RollCalls.
HELPER local uint *late_call(void) { return gantry_scratch_absences(); }
HELPER local uint *missing(void) { return gantry_scratch_absences() + 1 + own_id() / WARP * 2; }
HELPER local uint *gone_ahead(void) { return missing() + 1; }
HELPER bool was_missed(void) { return *missing() >> own_lane() & 1; }

BUILTIN void gantry_clear_absences(void) {
  *late_call() = *missing() = *gone_ahead() = 0;
  wait_for_group();
}

// A lane answers for those of the mask that follow it round the warp, up to the next that is there.
BUILTIN void gantry_call_roll(uint mask) {
  int bank = gantry_offer(1);
  uint lane = own_lane(), first = own_id() & -WARP;
  uint following = __builtin_rotateright32(mask, lane + 1), absent = 0;
  uint at_start = *slot(bank, first), beside = *slot(bank, own_id() + 1);
  if ((following & (lane == WARP - 1 ? at_start : beside)) == 0) {
    for (; following != 0; following &= following - 1) {
      uint other = (lane + 1 + __builtin_ctz(following)) % WARP;
      if (*slot(bank, first + other) != 0) break;
      absent |= 1u << other;
    }
    if (absent != 0) {
      atomic_or(missing(), absent);
      atomic_or(gone_ahead(), 1u << lane);
    }
  }
  gantry_withdraw(bank);
}

BUILTIN void gantry_check_in(uint mask, uint call) {
  if (was_missed() && (*gone_ahead() & mask) != 0 && *late_call() == 0) *late_call() = call;
}

BUILTIN void gantry_excuse(void) {
  if (was_missed()) atomic_and(missing(), ~(1u << own_lane()));
}

BUILTIN uint gantry_late_call(void) { return *late_call(); }

// A vote of the whole group on whether to go round a loop again. Two flags take turns, and hold the
// number of the last round in which someone wanted to, so neither is ever reset.
BUILTIN void gantry_clear_rounds(void) {
  gantry_scratch_rounds()[0] = gantry_scratch_rounds()[1] = 0;
  wait_for_group();
}

BUILTIN int gantry_group_repeats(int wants, uint round) {
  local uint *flag = gantry_scratch_rounds() + round % 2;
  if (wants) *flag = round;
  wait_for_group();
  return *flag == round;
}

// An AMD wavefront of 64 lanes is two warps.
uint amdgcn_permute(uint byte, uint value) __asm("llvm.amdgcn.ds.bpermute");
ulong amdgcn_ballot(bool holds) __asm("llvm.amdgcn.ballot.i64");
uint amdgcn_count_low(uint mask, uint start) __asm("llvm.amdgcn.mbcnt.lo");
uint amdgcn_count_high(uint mask, uint start) __asm("llvm.amdgcn.mbcnt.hi");
void amdgcn_wave_barrier(void) __asm("llvm.amdgcn.wave.barrier");

HELPER uint first_lane(void) { return amdgcn_count_high(EVERY_LANE, amdgcn_count_low(EVERY_LANE, 0)) & WARP; }
HELPER uint amdgcn_read(uint value, uint from) { return amdgcn_permute((first_lane() + from % WARP) * 4, value); }
HELPER uint amdgcn_swap(uint value, uint flips) { return amdgcn_read(value, own_id() ^ flips); }
HELPER uint amdgcn_votes(int holds) { return amdgcn_ballot(holds) >> first_lane(); }

FROM_READS(amdgcn)

BUILTIN void gantry_amdgcn_sync(uint mask) {
  __scoped_atomic_thread_fence(__ATOMIC_RELEASE, __MEMORY_SCOPE_WRKGRP);
  amdgcn_wave_barrier();
  __scoped_atomic_thread_fence(__ATOMIC_ACQUIRE, __MEMORY_SCOPE_WRKGRP);
}

// The last operand of PTX's shfl has the mask of a segment's lanes, and the lane to stop at.
#define NVPTX_SHUFFLE(name, mode, last)                                                            \
  uint nvptx_##mode(uint, uint, uint, uint) __asm("llvm.nvvm.shfl.sync." #mode ".i32");            \
  BUILTIN uint gantry_nvptx_##name(uint mask, uint value, uint operand, uint width) {              \
    return nvptx_##mode(mask, value, operand, (WARP - width) << 8 | last);                         \
  }

NVPTX_SHUFFLE(shuffle, idx, 31) NVPTX_SHUFFLE(shuffle_up, up, 0)
NVPTX_SHUFFLE(shuffle_down, down, 31) NVPTX_SHUFFLE(shuffle_xor, bfly, 31)

uint nvptx_ballot(uint mask, bool holds) __asm("llvm.nvvm.vote.ballot.sync");
uint nvptx_active(void) __asm("llvm.nvvm.activemask");
void nvptx_sync(uint mask) __asm("llvm.nvvm.bar.warp.sync");

BUILTIN uint gantry_nvptx_ballot(uint mask, int holds) { return nvptx_ballot(mask, holds); }
BUILTIN uint gantry_nvptx_active(void) { return nvptx_active(); }
BUILTIN uint gantry_nvptx_default_mask(void) { return nvptx_active(); }
BUILTIN void gantry_nvptx_sync(uint mask) { nvptx_sync(mask); }
