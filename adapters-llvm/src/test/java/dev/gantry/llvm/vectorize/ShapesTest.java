package dev.gantry.llvm.vectorize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.llvm.WithIr;
import dev.gantry.llvm.analysis.ControlFlow;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class ShapesTest extends WithIr {
  private static final String DIAMOND =
      "%c = icmp slt i32 ID, %n; br i1 %c, label %yes, label %no; yes: br label %end; no: br label %end;"
          + "end: %v = phi i32 [1, %yes], [2, %no]; ret void";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      %v = mul i32 %n, 3                                                      | UNIFORM        | 0  | false
      %v = mul i32 %y, %n                                                     | UNIFORM        | 0  | true
      %a = shl i32 %x, 2; %v = sub i32 %y, %a                                 | STRIDED        | -4 | true
      %v = mul i32 %x, %n                                                     | VARYING        | 0  | false
      %v = sext i32 %x to i64                                                 | STRIDED        | 1  | false
      %a = add i32 %x, %n; %v = zext i32 %a to i64                            | LIKELY_STRIDED | 1  | false
      %a = add i32 %x, %n; %w = zext i32 %a to i64; %v = getelementptr i32, ptr %p, i64 %w | STRIDED | 4 | false
      %v = call i32 @llvm.smin.i32(i32 %x, i32 %n)                            | LIKELY_STRIDED | 1  | false
      %v = udiv i32 %x, %n                                                    | LIKELY_STRIDED | 0  | false
      %v = load i32, ptr %p                                                   | UNIFORM        | 0  | false
      %v = atomicrmw add ptr %p, i32 1 monotonic                              | VARYING        | 0  | true
      """)
  void aValueHasItsShape(String code, Shape.Kind kind, long stride, boolean perRow) {
    parse(code + "; ret void");
    assertThat(shapes(1 << 20).of(value("v"))).isEqualTo(new Shape(kind, stride, perRow));
  }

  @Test
  void anIndexIntoAHugeBufferMayWrap() {
    parse(
        "%a = add i32 %x, %n; %w = zext i32 %a to i64; %v = getelementptr i32, ptr %p, i64 %w; ret void");
    assertThat(shapes(Long.MAX_VALUE).of(value("v")).kind()).isEqualTo(Shape.Kind.LIKELY_STRIDED);
  }

  @ParameterizedTest
  @CsvSource({"%x, true", "%y, true", "7, false"})
  void aPhiVariesOnlyAfterADivergentBranch(String id, boolean divergent) {
    parse(DIAMOND.replace("ID", id));
    Shapes shapes = shapes(0);
    assertThat(List.of(!shapes.of(value("v")).isUniform(), shapes.isMasked(block("yes"))))
        .containsOnly(divergent);
  }

  @Test
  void aCounterIsUniformInsideADivergentLoopAndVariesAfterIt() {
    parse(
        "br label %loop; loop: %i = phi i32 [0, %entry], [%next, %loop]; %next = add i32 %i, 1; %more = icmp slt i32 %next, %x;"
            + "br i1 %more, label %loop, label %end; end: %after = phi i32 [%next, %loop]; ret void");
    Shapes shapes = shapes(0);
    assertThat(shapes.of(value("i")).isInvariant()).isTrue();
    assertThat(shapes.of(value("after")).kind()).isEqualTo(Shape.Kind.VARYING);
  }

  @Test
  void divergedWorkItemsReturnToTheUnmaskedCopyWhereTheyMeet() {
    parse(DIAMOND.replace("ID", "%x"));
    var flow = new ControlFlow(function);
    Linearization plan = Linearization.merged(flow, block("entry")::equals);
    assertThat(
            plan.copies().stream()
                .map(
                    copy ->
                        flow.blocks().get(copy.position()).name()
                            + (copy.isMasked() ? " masked" : "")))
        .containsExactlyInAnyOrder("entry", "yes", "no", "yes masked", "no masked", "end");
  }

  private Shapes shapes(long largestObject) {
    return Shapes.within(
        new Gang(0, 8, 1, 2),
        new Region(function, new ControlFlow(function), module.layout(), largestObject));
  }
}
