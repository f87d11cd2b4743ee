package dev.gantry.llvm.group;

import dev.gantry.domain.Target;
import dev.gantry.llvm.analysis.Use;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Gives slots to the exchanges that the library marks; see {@code warps.cl}. The same lanes take
 * part in exchanges that follow each other with no branch between, so only the last of such a run
 * clears up. Where there are two banks of slots they take turns, which halves the meetings.
 */
final class Exchanges {
  static final String OFFER = "_Z12gantry_offerj";
  private static final String WITHDRAW = "_Z15gantry_withdrawi";

  private final GroupCalls calls;
  private final List<Value> banks;

  Exchanges(GroupCalls calls, Target target) {
    this.calls = calls;
    banks = Scratch.banksOfLanes(target).mapToObj(calls.builder()::int32).toList();
  }

  void lower(IrFunction function) {
    Map<Instruction, Instruction> nextOffers = new HashMap<>();
    List<Instruction> firstOffers = new ArrayList<>();
    for (Block block : function.blocks()) {
      Instruction withdrawal = null;
      for (Instruction instruction : block.instructions()) {
        if (GroupCalls.is(instruction, WITHDRAW)) {
          withdrawal = instruction;
        } else if (GroupCalls.is(instruction, OFFER)) {
          if (withdrawal == null) {
            firstOffers.add(instruction);
          } else {
            nextOffers.put((Instruction) withdrawal.operand(0), instruction);
          }
        }
      }
    }
    List<List<Instruction>> runs =
        firstOffers.stream()
            .map(first -> Stream.iterate(first, Objects::nonNull, nextOffers::get).toList())
            .toList();
    runs.forEach(this::lowerRun);
    if (function.isPortableKernel()) {
      banksFor(runs.stream().mapToInt(List::size).max().orElse(0))
          .forEach(bank -> calls.atStartOf(function, "_Z18gantry_clear_lanesi", bank));
    }
  }

  private void lowerRun(List<Instruction> offers) {
    for (int turn = 0; turn < offers.size(); turn++) {
      Instruction offer = offers.get(turn);
      var withdrawal =
          (Instruction)
              offer.users().stream()
                  .filter(user -> GroupCalls.is(user, WITHDRAW))
                  .findFirst()
                  .orElseThrow();
      Value bank = banks.get(turn % banks.size());
      calls.before(offer, "_Z10gantry_putij", bank, offer.operand(0));
      calls.before(offer, GroupCalls.MEETING);
      boolean last = turn == offers.size() - 1;
      Value word = offer.operand(0);
      // Any other integer may be an index, whose stride a read from memory would hide.
      if (word.opcode() == Opcode.BITCAST || (!last && accumulates(offers.get(turn + 1), word))) {
        readBack(offer, bank);
      }
      if (last || banks.size() == 1) {
        calls.before(withdrawal, GroupCalls.MEETING);
      }
      if (last) {
        banksFor(offers.size())
            .forEach(
                used ->
                    calls.before(withdrawal, "_Z10gantry_putij", used, calls.builder().int32(0)));
      }
      withdrawal.erase();
      offer.replaceWith(bank);
    }
  }

  private static boolean accumulates(Instruction offer, Value earlier) {
    return offer.operand(0) instanceof Instruction total && total.inputs().contains(earlier);
  }

  /** What a lane has offered is in its slot, so it need not be carried over the meeting too. */
  private void readBack(Instruction offer, Value bank) {
    Value word = offer.operand(0);
    Builder builder = calls.builder().before(offer);
    Value own = calls.call("_Z10gantry_geti", word.type(), bank);
    replaceAfter(offer, word, own);
    if (word.opcode() == Opcode.BITCAST) {
      Value original = word.operand(0);
      replaceAfter(offer, original, builder.cast(Opcode.BITCAST, own, original.type()));
    }
  }

  private static void replaceAfter(Instruction place, Value old, Value replacement) {
    if (old instanceof Instruction) {
      List<Instruction> block = place.block().instructions();
      Set<Instruction> later = Set.copyOf(block.subList(block.indexOf(place) + 1, block.size()));
      Use.allOf(old).stream()
          .filter(use -> later.contains(use.user()))
          .forEach(use -> use.set(replacement));
    }
  }

  private List<Value> banksFor(int exchanges) {
    return banks.subList(0, Math.min(exchanges, banks.size()));
  }
}
