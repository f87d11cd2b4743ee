package dev.gantry.llvm.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.llvm.WithIr;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class AddressTest extends WithIr {
  @Test
  void fieldsAndScalesAreTakenApart() {
    parse(
        "%wide = zext i32 %x to i64; %index = mul i64 %wide, 3; %item = getelementptr {i32, [4 x i16]}, ptr %p, i64 %index;"
            + "%at = getelementptr {i32, [4 x i16]}, ptr %item, i64 0, i32 1, i32 %y; ret void");
    Address address = Address.of(value("at"), module.layout());
    assertThat(address)
        .isEqualTo(
            new Address(
                function.parameters().getFirst(),
                List.of(
                    new Address.Term(value("x"), 36, true, true),
                    new Address.Term(value("y"), 2, false, true)),
                4));
    assertThat(new Ranges().offsetOf(address))
        .isEqualTo(new Ranges.Interval(4, 4 + 63 * 36 + 3 * 2));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      sub i32 %y, %x           | -63         | 3
      and i32 %n, 255          | 0           | 255
      urem i32 %n, 10          | 0           | 9
      srem i32 %n, 10          | -2147483648 | 2147483647
      lshr i32 %n, 28          | 0           | 15
      xor i32 %x, %y           | 0           | 63
      mul i32 %x, 100000000    | -2147483648 | 2147483647
      zext i32 %n to i64       | 0           | 4294967295
      trunc i32 %n to i8       | -128        | 127
      """)
  void aRangeHoldsEveryValueEvenWithWrapping(String instruction, long low, long high) {
    parse("%v = " + instruction + "; ret void");
    assertThat(new Ranges().of(value("v"))).isEqualTo(new Ranges.Interval(low, high));
  }
}
