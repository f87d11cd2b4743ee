package dev.gantry.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

final class RangeTest {
  @Test
  void missingDimensionsHaveSizeOneAndOffsetZero() {
    assertThat(Range.of(8, 4).withLocal(2, 2).withOffset(1, 3))
        .isEqualTo(new Range(2, new Size(8, 4, 1), new Size(2, 2, 1), new Size(1, 3, 0)));
  }

  @Test
  void aRangeThatCannotRunIsRefused() {
    assertThatThrownBy(() -> Range.of(1, 1, 1, 1)).hasMessageContaining("1 to 3 dimensions");
    assertThatThrownBy(() -> Range.of(-1)).hasMessageContaining("negative");
    assertThatThrownBy(() -> Range.of(4).withLocal(0)).hasMessageContaining("at least 1");
    assertThatThrownBy(() -> Range.of(1L << 40, 1L << 40)).hasMessageContaining("2^62");
  }

  @Test
  void aGridCountsBlocks() {
    assertThat(Range.grid(3).withBlock(16, 4)).isEqualTo(Range.of(48, 4).withLocal(16, 4));
    assertThat(Range.grid(3, 2).withBlock(8).withBlock(2))
        .isEqualTo(Range.of(6, 2).withLocal(2, 1));
    assertThatThrownBy(() -> Range.grid(1L << 40).withBlock(1L << 40)).hasMessageContaining("2^62");
  }
}
