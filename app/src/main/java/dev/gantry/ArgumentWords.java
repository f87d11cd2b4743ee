package dev.gantry;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.Bytes;
import dev.gantry.ports.Argument;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Describes a launch's arguments as a stored tuning does: all but the contents of its buffers. */
final class ArgumentWords {
  private ArgumentWords() {}

  static List<String> of(List<Argument> checked, List<@Nullable Object> given) {
    return IntStream.range(0, checked.size())
        .mapToObj(
            position ->
                switch (checked.get(position)) {
                  case Argument.Value(Bytes bytes) ->
                      "value:" + HexFormat.of().formatHex(bytes.toArray());
                  case Argument.Local(long byteSize) -> "local:" + byteSize;
                  case Argument.Null _ -> "null";
                  case Argument.Memory _ -> ofBuffer(position, given);
                })
        .toList();
  }

  private static String ofBuffer(int position, List<@Nullable Object> given) {
    var buffer = (Buffer) requireNonNull(given.get(position));
    var word = new StringBuilder("buffer:").append(buffer.byteSize());
    for (int earlier = 0; earlier < position; earlier++) {
      if (given.get(earlier) instanceof Buffer other && other.overlaps(buffer)) {
        word.append('@').append(earlier).append(':').append(buffer.offset() - other.offset());
      }
    }
    return word.toString();
  }
}
