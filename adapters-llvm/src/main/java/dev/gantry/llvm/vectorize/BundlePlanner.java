package dev.gantry.llvm.vectorize;

import dev.gantry.domain.Size;
import dev.gantry.llvm.ir.AtomicOperation;
import dev.gantry.llvm.ir.Instruction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Chooses the bundle that a region is likely to run fastest with. */
public final class BundlePlanner {
  private static final int MAX_LANES = 64;
  private static final int MAX_ROWS = 8;

  /** More code than this takes long to compile, and outgrows the cache of decoded instructions. */
  private static final int MAX_CODE_SIZE = 2500;

  /** A larger bundle must beat a smaller by this much, to pay for its code and its idle lanes. */
  private static final double MARGIN = 0.92;

  /**
   * A bundle, and why it is not larger or is as it is.
   *
   * @param rowsShareLines whether neighbouring rows use the same cache lines
   */
  public record Choice(Bundle bundle, String reason, boolean rowsShareLines) {
    public static Choice scalar(String reason) {
      return new Choice(Bundle.SCALAR, reason, false);
    }

    @Override
    public String toString() {
      return reason.isEmpty() ? bundle.toString() : bundle + ", since " + reason;
    }
  }

  private BundlePlanner() {}

  /**
   * Takes the expected size of a group, and the number of lanes that the user asks for or else
   * zero.
   */
  public static Choice choose(Region region, Machine machine, Size group, int requestedLanes) {
    if (requestedLanes != 1 && waitsForOthers(region)) {
      return Choice.scalar(
          "a loop may wait for another work-item through an atomic or volatile access");
    }
    if (requestedLanes != 0) {
      return new Choice(new Bundle(0, requestedLanes, 1, 1), "that width was requested", false);
    }
    if (group.max() == 1) {
      return Choice.scalar("a group has one work-item");
    }
    var model = new CostModel(region, machine);
    Choice best = Choice.scalar("vectors would spend their time gathering, or with idle lanes");
    double least = model.scalarCycles();
    for (Bundle bundle : candidates(machine, group)) {
      if (best.bundle().size() >= machine.lanes() && model.codeSize(bundle) > MAX_CODE_SIZE) {
        continue;
      }
      double cycles = model.cycles(bundle) / occupancy(bundle, group);
      if (cycles < least * MARGIN) {
        least = cycles;
        best =
            new Choice(bundle, "", group.get(bundle.rowAxis()) > 1 && model.rowsShareLines(bundle));
      }
    }
    return best;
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

  private static List<Bundle> candidates(Machine machine, Size group) {
    List<Bundle> bundles = new ArrayList<>();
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
          bundles.add(new Bundle(laneAxis, lanes, rowAxis, rows));
        }
      }
    }
    bundles.sort(Comparator.comparingInt(Bundle::size));
    return bundles;
  }

  /** Returns the share of lanes that have a work-item, with a discount for masking the rest. */
  private static double occupancy(Bundle bundle, Size group) {
    double share = 1;
    for (int axis = 0; axis < Size.DIMENSIONS; axis++) {
      long size = group.get(axis);
      long step = bundle.step(axis);
      share *= size % step == 0 ? 1 : size / ((Math.ceilDiv(size, step) + 0.5) * step);
    }
    return share;
  }
}
