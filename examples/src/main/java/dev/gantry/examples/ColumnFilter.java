package dev.gantry.examples;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.gantry.Gantry;
import dev.gantry.domain.Source;
import dev.gantry.jit.NativeModule;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Keeps the values of a column that meet a condition, through IR that is generated from it. */
public final class ColumnFilter {
  /** The generated function. It returns how many values it kept. */
  interface Generated {
    long filter(MemorySegment column, long length, MemorySegment kept);
  }

  /** Every value is stored, and the position moves on only past those that are kept. */
  private static final String LOOP =
      """
      define i64 @filter(ptr noalias %column, i64 %length, ptr noalias %kept) {
      entry:
        br label %test
      test:
        %i = phi i64 [ 0, %entry ], [ %next, %row ]
        %count = phi i64 [ 0, %entry ], [ %counted, %row ]
        %more = icmp slt i64 %i, %length
        br i1 %more, label %row, label %exit
      row:
        %from = getelementptr double, ptr %column, i64 %i
        %x = load double, ptr %from
        %to = getelementptr double, ptr %kept, i64 %count
        store double %x, ptr %to
        %keep = call i1 @condition(double %x)
        %step = zext i1 %keep to i64
        %counted = add i64 %count, %step
        %next = add i64 %i, 1
        br label %test
      exit:
        ret i64 %count
      }
      """;

  private ColumnFilter() {}

  /** Takes a condition, and then the column's values. */
  public static void main(String[] arguments) {
    double[] column = Arrays.stream(arguments).skip(1).mapToDouble(Double::parseDouble).toArray();
    System.out.println(Arrays.toString(filter(arguments[0], column)));
  }

  static double[] filter(String condition, double... values) {
    try (Gantry gantry = Gantry.open();
        NativeModule module = gantry.load(Source.llvmIr(LOOP + ConditionCompiler.toIr(condition)));
        Arena arena = Arena.ofConfined()) {
      MemorySegment kept = arena.allocate(JAVA_DOUBLE, values.length);
      long count =
          module
              .bind(Generated.class)
              .filter(arena.allocateFrom(JAVA_DOUBLE, values), values.length, kept);
      return kept.asSlice(0, count * Double.BYTES).toArray(JAVA_DOUBLE);
    }
  }
}
