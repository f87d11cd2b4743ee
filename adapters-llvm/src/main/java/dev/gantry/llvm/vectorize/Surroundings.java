package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.List;

/** The function that a region's code is emitted into. */
public interface Surroundings {
  /**
   * The operands of a report that ends the launch.
   *
   * @param label the address of the object's label, or null for a failure that is not an access
   * @param site the address of the access site, or of the message
   * @param offset the distance of lane 0's access from the start of the object
   * @param stride the distance between the accesses of neighbouring lanes
   * @param lanes the lanes that may be at fault, a bit for each
   */
  record Fault(
      Value label,
      Value site,
      Value size,
      Value bytes,
      Value step,
      Value offset,
      long stride,
      Value lanes,
      int row) {}

  /** Returns what a pure marker stands for in the first lane of a row. */
  Value bind(Marker marker, Type type, List<Value> arguments, int row);

  /** Ends the current block with a report. */
  void report(Fault fault);

  /** Emits a test of the stop flag, and continues where that is not set. */
  void stopIfAsked();
}
