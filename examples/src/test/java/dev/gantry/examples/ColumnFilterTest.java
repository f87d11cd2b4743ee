package dev.gantry.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

final class ColumnFilterTest {
  @Test
  void keepsWhatMeetsTheCondition() {
    assertThat(ColumnFilter.filter("(x - 1) * x > 4.5 and x < 9 or x = -1", -3, -1, 0, 2, 3, 9))
        .containsExactly(-3, -1, 3);
  }

  @Test
  void refusesAnUnfinishedCondition() {
    assertThatThrownBy(() -> ColumnFilter.filter("x >", 1)).hasMessageContaining("found the end");
  }
}
