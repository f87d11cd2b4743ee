package dev.gantry.domain.print;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gantry.domain.process.OperatingSystem;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class ConversionsTest {
  private static String format(String format, Printed... arguments) {
    return Conversions.format(PrintFormat.parse(format), new ArrayDeque<>(List.of(arguments)));
  }

  private static String inC(String format, ValueLayout type, Object value) throws Throwable {
    Linker linker = Linker.nativeLinker();
    ValueLayout pointer = ValueLayout.ADDRESS;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(1024);
      linker
          .downcallHandle(
              linker.defaultLookup().findOrThrow("sprintf"),
              FunctionDescriptor.ofVoid(pointer, pointer, type),
              Linker.Option.firstVariadicArg(2))
          .invokeWithArguments(text, arena.allocateFrom(format), value);
      return text.getString(0);
    }
  }

  @Test
  void numbersComeOutAsFromTheCLibrary() throws Throwable {
    assumeTrue(OperatingSystem.LINUX.isCurrent(), "C libraries differ in details");
    var random = new Random(1);
    for (int i = 0; i < 3000; i++) {
      String start =
          "%"
              + Stream.of("-", "+", " ", "#", "0")
                  .filter(_ -> random.nextInt(4) == 0)
                  .collect(joining())
              + (random.nextBoolean() ? "" : 1 + random.nextInt(24))
              + (random.nextBoolean() ? "" : "." + random.nextInt(20));
      double real =
          switch (random.nextInt(4)) {
            case 0 -> Double.longBitsToDouble(random.nextLong() >>> random.nextInt(14));
            case 1 -> random.nextInt(-40, 40) / 8.0;
            case 2 -> Math.pow(10, random.nextInt(-8, 20));
            default -> (float) random.nextGaussian() * 1000;
          };
      String format = start + "fFeEgGaA".charAt(random.nextInt(8));
      if (!Double.isNaN(real)) {
        assertThat(format(format, new Printed.Reals(List.of(real))))
            .as(format)
            .isEqualTo(inC(format, ValueLayout.JAVA_DOUBLE, real));
      }
      long integer = random.nextLong() >> random.nextInt(64);
      format =
          start
              + List.of("hh", "h", "", "l", "ll", "z").get(random.nextInt(6))
              + "diouxX".charAt(random.nextInt(6));
      assertThat(format(format, new Printed.Integers(Long.SIZE, List.of(integer))))
          .as(format)
          .isEqualTo(inC(format, ValueLayout.JAVA_LONG, integer));
    }
  }

  @Test
  void aConversionWithNoArgumentOfItsKindIsPrintedAsSpelled() {
    assertThat(format("%s %n %5.2f 100%", new Printed.Integers(Integer.SIZE, List.of(1L))))
        .isEqualTo("%s %n %5.2f 100%");
  }
}
