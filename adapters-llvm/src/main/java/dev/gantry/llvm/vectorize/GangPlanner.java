package dev.gantry.llvm.vectorize;

import dev.gantry.domain.Size;
import dev.gantry.llvm.ir.AtomicOperation;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Chooses the gang that a region is likely to run fastest with. */
public final class GangPlanner {
  private static final int MAX_LANES = 64;
  private static final int MAX_ROWS = 8;

  /** More code than this takes long to compile, and outgrows the cache of decoded instructions. */
  private static final int MAX_CODE_SIZE = 2500;

  /** A larger gang must beat a smaller by this much, to pay for its code and its idle lanes. */
  private static final double MARGIN = 0.92;

  /** A row of more vectors than this spills in ways that the model does not see. */
  private static final int WIDE = 4;

  private static final double WIDE_MARGIN = 0.85;

  /**
   * A gang, and why it is not larger or is as it is.
   *
   * @param rowsShareLines whether neighbouring rows use the same cache lines
   */
  public record Choice(Gang gang, String reason, boolean rowsShareLines) {
    public static Choice scalar(String reason) {
      return new Choice(Gang.SCALAR, reason, false);
    }

    @Override
    public String toString() {
      return reason.isEmpty() ? gang.toString() : gang + ", since " + reason;
    }
  }

  private GangPlanner() {}

  /**
   * Takes the expected size of a group, and the numbers of lanes and rows that the user asks for or
   * else zero.
   */
  public static Choice choose(
      Region region, Machine machine, Size group, int requestedLanes, int requestedRows) {
    if (requestedLanes != 1 && waitsForOthers(region)) {
      return Choice.scalar(
          "a loop may wait for another work-item through an atomic or volatile access");
    }
    if (requestedRows != 0) {
      var model = new CostModel(region, machine);
      Optional<Gang> requested =
          candidates(machine, group).stream()
              .filter(gang -> gang.rows() == requestedRows)
              .filter(gang -> requestedLanes == 0 || gang.lanes() == requestedLanes)
              .min(Comparator.comparingDouble(gang -> model.cycles(gang) / occupancy(gang, group)));
      if (requested.isPresent()) {
        return new Choice(
            requested.get(),
            "those rows were requested",
            requestedRows > 1 && model.rowsShareLines(requested.get()));
      }
    }
    if (requestedLanes != 0) {
      return new Choice(new Gang(0, requestedLanes, 1, 1), "that width was requested", false);
    }
    if (group.max() == 1) {
      return Choice.scalar("a group has one work-item");
    }
    if (OwnVectors.sufficeFor(region)) {
      return Choice.scalar("its own vectors need no transposing");
    }
    var model = new CostModel(region, machine);
    Choice best = Choice.scalar("vectors would spend their time gathering, or with idle lanes");
    double least = model.scalarCycles();
    int wide = loadsBytes(region) ? MAX_LANES : WIDE * machine.lanes();
    for (Gang gang : candidates(machine, group)) {
      if (best.gang().size() >= machine.lanes() && model.codeSize(gang) > MAX_CODE_SIZE) {
        continue;
      }
      double cycles = model.cycles(gang) / occupancy(gang, group);
      if (cycles < least * (gang.lanes() > wide ? WIDE_MARGIN : MARGIN)) {
        least = cycles;
        best = new Choice(gang, "", group.get(gang.rowAxis()) > 1 && model.rowsShareLines(gang));
      }
    }
    return best;
  }

  /** It takes many lanes of bytes to use a whole cache line. */
  private static boolean loadsBytes(Region region) {
    return region.function().instructions(Opcode.LOAD).stream()
        .anyMatch(load -> region.layout().accessSize(load.type()) == 1);
  }

  /** Lanes run in step, so one that spins until another lane moves on would spin for ever. */
  private static boolean waitsForOthers(Region region) {
    return region.flow().blocks().stream()
        .filter(block -> region.flow().loopOf(block).isPresent())
        .flatMap(block -> block.instructions().stream())
        .anyMatch(
            instruction ->
                switch (instruction.opcode()) {
                  case COMPARE_EXCHANGE -> true;
                  case ATOMIC_UPDATE -> instruction.isUsed() && !isCounting(instruction);
                  case LOAD ->
                      !instruction.isPlainAccess()
                          && !Locations.isThreadPrivate(instruction.address(), region.layout());
                  default -> false;
                });
  }

  private static boolean isCounting(Instruction update) {
    return update.atomicOperation() == AtomicOperation.ADD && !update.operand(1).isNull();
  }

  private static List<Gang> candidates(Machine machine, Size group) {
    List<Gang> gangs = new ArrayList<>();
    for (int laneAxis = 0; laneAxis < Size.DIMENSIONS; laneAxis++) {
      int rowAxis = laneAxis == 0 ? 1 : 0;
      long widest = Math.min(Long.highestOneBit(2 * group.get(laneAxis) - 1), MAX_LANES);
      for (int lanes = (int) Math.min(Math.min(machine.lanes(), 8), widest);
          lanes > 1 && lanes <= widest;
          lanes *= 2) {
        for (int rows = 1;
            rows <= Math.min(group.get(rowAxis), MAX_ROWS)
                && lanes * rows <= machine.lanes() * machine.registers() / 2;
            rows *= 2) {
          gangs.add(new Gang(laneAxis, lanes, rowAxis, rows));
        }
      }
    }
    gangs.sort(Comparator.comparingInt(Gang::size));
    return gangs;
  }

  /** Returns the share of lanes that have a work-item, with a discount for masking the rest. */
  private static double occupancy(Gang gang, Size group) {
    double share = 1;
    for (int axis = 0; axis < Size.DIMENSIONS; axis++) {
      long size = group.get(axis);
      long step = gang.step(axis);
      share *= size % step == 0 ? 1 : size / ((Math.ceilDiv(size, step) + 0.5) * step);
    }
    return share;
  }
}
