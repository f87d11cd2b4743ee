package dev.gantry.cli;

import dev.gantry.data.ArrayData;
import dev.gantry.data.DataFormat;
import dev.gantry.domain.ErrorCode;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The buffers that a command is to save and print. Their options are checked before anything runs.
 */
final class Outputs {
  private record Save(ArrayData data, DataFormat format, Path file) {}

  private final List<Save> saves = new ArrayList<>();
  private final List<Map.Entry<String, ArrayData>> prints;

  Outputs(
      CommandArguments arguments,
      List<String> saveOptions,
      List<String> printKeys,
      List<Path> sources) {
    var files =
        new OutputFiles(Stream.concat(sources.stream(), arguments.files().stream()).toList());
    for (String option : saveOptions) {
      CommandArguments.Assignment wanted = arguments.assignment("--save", option);
      DataFormat format =
          DataFormat.of(wanted.text())
              .orElseThrow(
                  () ->
                      ErrorCode.INVALID_ARGUMENT.error(
                          "--save writes a file that ends in .npy or .bin, not '"
                              + wanted.text()
                              + "'"));
      Path file = files.claim(DataFormat.path(wanted.text()));
      saves.add(new Save(arguments.buffer(wanted.parameter()), format, file));
    }
    prints =
        printKeys.stream()
            .map(key -> Map.entry(key, arguments.buffer(arguments.parameter(key))))
            .toList();
  }

  void save() {
    saves.forEach(save -> save.format().write(save.data(), save.file()));
  }

  void print(PrintWriter out) {
    for (var print : prints) {
      String separator = "";
      for (Iterator<String> numbers = print.getValue().numbers().iterator();
          numbers.hasNext();
          separator = " ") {
        out.append(separator).append(numbers.next());
      }
      out.println();
    }
  }

  /**
   * Adds the printed buffers to a JSON object. JSON has no NaN or infinity, so those are strings.
   */
  void addTo(Json.Members summary) {
    if (!prints.isEmpty()) {
      var values = new Json.Members();
      prints.stream()
          .distinct()
          .forEach(
              print ->
                  values.add(
                      print.getKey(),
                      print
                          .getValue()
                          .numbers()
                          .map(number -> number.contains("n") ? number : new BigDecimal(number))
                          .toList()));
      summary.add("values", values);
    }
  }
}
