package dev.gantry.llvm.vectorize;

/**
 * The work-items that run at once: some rows, each a vector of neighbours along one axis. Rows give
 * the processor independent work, and share whatever does not depend on the row, such as a load.
 */
public record Gang(int laneAxis, int lanes, int rowAxis, int rows) {
  public static final Gang SCALAR = new Gang(0, 1, 1, 1);

  public int size() {
    return lanes * rows;
  }

  /** Returns how far along an axis the next gang is. */
  public int step(int axis) {
    return axis == laneAxis ? lanes : axis == rowAxis ? rows : 1;
  }

  @Override
  public String toString() {
    return size() == 1
        ? "scalar"
        : "vectorised, "
            + lanes
            + " lanes along dimension "
            + laneAxis
            + (rows > 1 ? " by " + rows + " rows along dimension " + rowAxis : "");
  }
}
