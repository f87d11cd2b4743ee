package dev.gantry.llvm.frontend;

import dev.gantry.domain.Bytes;
import dev.gantry.llvm.toolchain.Resources;
import dev.gantry.ports.Header;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Properties;
import java.util.Scanner;
import java.util.Set;

/** The prelude, and the headers that stand in for those of CUDA's toolkit and of C and C++. */
final class CudaHeaders {
  private static final String FOLDER = "dev/gantry/llvm/cuda/";

  static final Set<Header> ALL = load();

  private CudaHeaders() {}

  private static Set<Header> load() {
    var aliases = new Properties();
    try {
      aliases.load(new StringReader(read("headers.properties").text()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Set<Header> headers = new HashSet<>();
    for (String name : aliases.stringPropertyNames()) {
      boolean own = !name.startsWith("<");
      if (own) {
        headers.add(new Header(name, read(name)));
      }
      Bytes include = Bytes.utf8("#include " + (own ? "<" + name + ">" : name) + "\n");
      new Scanner(aliases.getProperty(name))
          .tokens()
          .forEach(alias -> headers.add(new Header(alias, include)));
    }
    return Set.copyOf(headers);
  }

  private static Bytes read(String name) {
    return Resources.read(FOLDER + name).orElseThrow();
  }
}
