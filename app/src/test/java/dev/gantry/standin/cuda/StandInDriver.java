package dev.gantry.standin.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gantry.Tools;
import dev.gantry.domain.files.Folders;
import dev.gantry.domain.invoke.Handles;
import dev.gantry.domain.invoke.NativeCalls;
import dev.gantry.domain.process.OperatingSystem;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Puts the stand-in into this process under the driver's name. It has a GPU between {@link #plugIn}
 * and {@link #close}, and none for other tests.
 */
final class StandInDriver implements AutoCloseable {
  private static final Map<String, Method> FUNCTIONS =
      Stream.of(
              StandInDevice.class, StandInMemory.class, StandInStreams.class, StandInModules.class)
          .flatMap(part -> Stream.of(part.getDeclaredMethods()))
          .filter(method -> method.getName().matches("cu[A-Z]\\w+"))
          .collect(Collectors.toMap(Method::getName, method -> method));

  private static StandInDriver current;

  final StandInDevice device = new StandInDevice();
  final StandInStreams streams = new StandInStreams(device);
  final StandInMemory memory = new StandInMemory(device, streams);
  final StandInModules modules = new StandInModules(device, streams, memory);

  /** The names of the functions that were called, in order. */
  final List<String> calls = new ArrayList<>();

  private final List<String> brokenRules = new ArrayList<>();

  private StandInDriver() {}

  static StandInDriver plugIn() {
    if (current == null) {
      install();
    }
    current = new StandInDriver();
    return current;
  }

  /** Fails the test if a rule was broken, or something was not freed. */
  @Override
  public void close() {
    device.present = false;
    assertThat(brokenRules).as("the rules that were broken").isEmpty();
    assertThat(device.leaks()).as("what was not freed").isEmpty();
  }

  private static void install() {
    assumeTrue(OperatingSystem.LINUX.isCurrent(), "the stand-in is for Linux");
    assumeTrue(!hasRealDriver(), "a process cannot have both the real driver and the stand-in");
    try {
      Path folder = Files.createTempDirectory("stand-in");
      String functions =
          FUNCTIONS.keySet().stream().map(name -> "FORWARD(" + name + ")").collect(joining(" "));
      load(
          folder,
          "libcudart.so.13",
          "-DFUNCTIONS=",
          "-Wl,--version-script=" + resource("libcudart.map"));
      SymbolLookup driver = load(folder, "libcuda.so.1", "-DFUNCTIONS=" + functions);
      Folders.remove(folder);
      MemorySegment handler =
          java.lang.foreign.Linker.nativeLinker()
              .upcallStub(
                  Handles.find(MethodHandles.lookup(), StandInDriver.class, "handle"),
                  FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS),
                  Arena.global());
      NativeCalls.call(driver.findOrThrow("stand_in_attach"), handler.address());
    } catch (IOException | URISyntaxException e) {
      throw new AssertionError(e);
    }
  }

  private static boolean hasRealDriver() {
    try {
      SymbolLookup.libraryLookup("libcuda.so.1", Arena.global());
      return true;
    } catch (IllegalArgumentException absent) {
      return false;
    }
  }

  /** The dynamic linker gives a library that is loaded to whoever asks for its name. */
  private static SymbolLookup load(Path folder, String name, String... options)
      throws URISyntaxException {
    Path library = folder.resolve(name);
    Tools.run(
        "gcc",
        Stream.concat(
                Stream.of(
                    "-shared",
                    "-fPIC",
                    "-Wl,-soname," + name,
                    "-o",
                    library,
                    resource("libcuda.c")),
                Stream.of(options))
            .toArray());
    return SymbolLookup.libraryLookup(library, Arena.global());
  }

  private static Path resource(String name) throws URISyntaxException {
    return Path.of(StandInDriver.class.getResource(name).toURI());
  }

  static synchronized int handle(MemorySegment name, MemorySegment arguments) {
    String function = name.reinterpret(Byte.MAX_VALUE).getString(0);
    current.calls.add(function);
    try {
      current.call(FUNCTIONS.get(function), arguments.reinterpret(Long.MAX_VALUE));
      return 0;
    } catch (Refusal refusal) {
      if (refusal.getMessage() != null) {
        current.brokenRules.add(function + ": " + refusal.getMessage());
      }
      return refusal.code.number;
    } catch (Throwable e) {
      current.brokenRules.add(function + ": " + e + " at " + e.getStackTrace()[0]);
      return Refusal.Code.UNKNOWN.number;
    }
  }

  private void call(Method function, MemorySegment words) throws Throwable {
    Class<?>[] types = function.getParameterTypes();
    Object[] arguments = new Object[types.length];
    for (int i = 0; i < types.length; i++) {
      long word = words.getAtIndex(JAVA_LONG, i);
      arguments[i] =
          types[i] == MemorySegment.class
              ? MemorySegment.ofAddress(word).reinterpret(word == 0 ? 0 : Integer.MAX_VALUE)
              : types[i] == int.class ? (Object) (int) word : (Object) word;
    }
    Object part =
        Stream.of(device, streams, memory, modules)
            .filter(function.getDeclaringClass()::isInstance)
            .findFirst()
            .orElseThrow();
    if (!part.equals(device)) {
      device.requireContext();
    }
    try {
      function.invoke(part, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
