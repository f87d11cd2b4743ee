package dev.gantry.cli;

import dev.gantry.domain.GantryException;
import dev.gantry.domain.Source;
import dev.gantry.domain.binary.Bundle;
import dev.gantry.domain.files.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code gantry unbundle}. */
@Command(
    name = "unbundle",
    description = "Write each image of a bundle to a file, and list the files.")
final class UnbundleCommand extends Subcommand {
  @Parameters(paramLabel = "FILE", description = "A bundle, or an object that holds one.")
  Path file = Path.of("");

  @Option(
      names = {"-o", "--output"},
      paramLabel = "DIR",
      required = true,
      description = "The folder to write to.")
  Path folder = Path.of("");

  @Override
  public void run() {
    List<Bundle.Entry> entries = Bundle.read(Source.of(file)).entries();
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw GantryException.ofFile("create the folder", folder, e);
    }
    var outputs = new OutputFiles(List.of(file));
    List<Path> paths =
        IntStream.range(0, entries.size())
            .mapToObj(i -> outputs.claim(folder.resolve(i + "-" + nameOf(entries.get(i)))))
            .toList();
    for (int i = 0; i < entries.size(); i++) {
      AtomicFile.writeOutput(paths.get(i), entries.get(i).content());
      out().println(paths.get(i));
    }
  }

  /** The label is the bundle's own text, so nothing in it may reach the path as a separator. */
  private static String nameOf(Bundle.Entry entry) {
    String label = entry.label().replaceAll("[^\\w-]", "-");
    return label.substring(0, Math.min(label.length(), 100)) + "." + entry.kind().extension();
  }
}
