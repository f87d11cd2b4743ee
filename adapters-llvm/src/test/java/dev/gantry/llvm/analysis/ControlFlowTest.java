package dev.gantry.llvm.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.llvm.WithIr;
import dev.gantry.llvm.ir.Block;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class ControlFlowTest extends WithIr {
  @Test
  void aLoopIsInOnePieceBeforeItsExits() {
    parse(
        "br label %head; head: br i1 %flag, label %early, label %inner; early: br label %end;"
            + "inner: br i1 %flag, label %inner, label %latch; latch: br i1 %flag, label %end, label %head; end: ret void");
    var flow = new ControlFlow(function);
    assertThat(flow.blocks())
        .extracting(Block::name)
        .containsExactly("entry", "head", "inner", "latch", "early", "end");
    assertThat(flow.loops()).extracting(ControlFlow.Loop::depth).containsExactly(1, 2);
    assertThat(flow.exitsOf(flow.loops().getFirst()))
        .extracting(Block::name)
        .containsExactly("head", "latch");
    assertThat(flow.dominates(block("head"), block("end"))).isTrue();
    assertThat(flow.dominates(block("latch"), block("end"))).isFalse();
  }

  @Test
  void aValueIsLiveUpToItsLastUse() {
    parse(
        "br label %second; second: %sum = add i32 %x, 1; br label %third; third: store i32 %sum, ptr %p; ret void");
    assertThat(
            Liveness.atStartOf(List.of(block("second"), block("third")), new ControlFlow(function)))
        .isEqualTo(
            Map.of(block("second"), Set.of(value("x")), block("third"), Set.of(value("sum"))));
  }

  @ParameterizedTest
  @CsvSource({
    "slt, 3, true",
    "sle, 1, true",
    "sgt, -2, true",
    "ult, 1, true",
    "ne, 1, true",
    "ne, 2, false",
    "ult, 2, false",
    "ule, 1, false",
    "slt, -1, false"
  })
  void aLoopIsCountedOnlyIfItsCounterCannotWrap(String predicate, int step, boolean counted) {
    parse(
        "br label %loop; loop: %i = phi i32 [0, %entry], [%next, %loop]; %next = add i32 %i, "
            + step
            + "; %more = icmp "
            + predicate
            + " i32 %next, %n; br i1 %more, label %loop, label %end; end: ret void");
    var flow = new ControlFlow(function);
    assertThat(CountedLoop.of(flow.loops().getFirst(), flow).isPresent()).isEqualTo(counted);
  }
}
