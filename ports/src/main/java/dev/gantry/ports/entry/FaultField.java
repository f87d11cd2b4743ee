package dev.gantry.ports.entry;

import java.util.List;

/**
 * The 8-byte fields of the record that a failing kernel leaves at the start of its scratch memory.
 */
public enum FaultField {
  /** The address of the object's label, or zero if the failure is not an access. */
  LABEL(0),
  /** The address of the access site, or of a message. */
  SITE(1),
  OBJECT_SIZE(2),
  ACCESS_SIZE(3),
  /** For the check of a loop's last iteration, how far the address moves in each. */
  LOOP_STEP(4),
  /** The distance of lane 0's access from the start of the object. */
  OFFSET(5),
  LANE_STRIDE(6),
  /** A bit for each lane that may be at fault. */
  LANES(7),
  LANE_AXIS(8),
  /** The global id of lane 0. */
  ID_X(9),
  ID_Y(10),
  ID_Z(11);

  private final int index;

  FaultField(int index) {
    this.index = index;
  }

  public static FaultField id(int axis) {
    return List.of(ID_X, ID_Y, ID_Z).get(axis);
  }

  public long offset() {
    return (long) index * Long.BYTES;
  }
}
