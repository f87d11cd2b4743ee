package dev.gantry.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.Gantry;
import dev.gantry.OnCpu;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.DeviceInfo;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Export;
import dev.gantry.domain.FunctionType;
import dev.gantry.domain.NativeType;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import dev.gantry.jit.ModuleSpec;
import dev.gantry.jit.NativeModule;
import dev.gantry.ports.plugin.BackendModule;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.logging.Logger;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Vendors' JARs, which hold the classes of the resource {@code FakePlugins.java}. */
final class PluginTest {
  private static final String PREFIX = "com.acme.FakePlugins$";

  @TempDir static Path folder;

  private static final Logger LOG = Logger.getLogger("dev.gantry.plugin");

  @BeforeAll
  static void compileThePlugins() throws Exception {
    LOG.setUseParentHandlers(false);
    Path classes = folder.resolve("classes");
    Path source = Path.of(PluginTest.class.getResource("FakePlugins.java").toURI());
    runTool(
        "javac", "-proc:none", "-cp", System.getProperty("java.class.path"), "-d", classes, source);
    Files.delete(classes.resolve("com/acme/FakePlugins$Absent.class"));
    Files.delete(classes.resolve("com/acme/FakePlugins$AbsentBase.class"));
  }

  @Test
  void aPluginAddsDevicesFromItsOwnClassLoaderAndRegistersOnce() throws IOException {
    Path plugin = jar("an acme.JAR", "Good", "Good");
    Path copy = Files.copy(plugin, folder.resolve("copy.jar"));

    try (Gantry gantry = Gantry.openWith(List.of(plugin, plugin, copy))) {
      assertThat(gantry.devices())
          .filteredOn(device -> device.id().contains("acme"))
          .containsExactly(new DeviceInfo("acme", "plugin " + plugin, null));
      assertThat(reasonOf(gantry, "unlistable")).contains("no bus");
      OnCpu.assertFails(ErrorCode.DEVICE_UNAVAILABLE, () -> gantry.device("acme"), "no power");
    }
  }

  @Test
  void aPluginsLanguageRunsFromTheCommandLine() throws IOException {
    Path plugin = jar("formula.jar", "Good");
    String command = "run %s --plugin %s --global 3 --arg out=zeros:3 --print out";

    Invocation.of(command, Files.writeString(folder.resolve("square.FORMULA"), "i * i"), plugin)
        .assertPrinted("0 1 4");
    Invocation.of(command, Files.createFile(folder.resolve("empty.formula")), plugin)
        .assertFailed(4, "formula.jar", "lacks the class " + PREFIX + "Absent");
  }

  @Test
  void eachBrokenBackEndIsReportedByNameAndTheRestWork() throws IOException {
    Map<String, String> reasons =
        Map.of(
            "ThrowsAsItIsMade",
            "no licence",
            "ThrowsAsItConfigures",
            "no settings",
            "LacksAClass",
            "lacks the class " + PREFIX + "Absent",
            "LacksABinding",
            "DeviceRuntime",
            "LacksALibrary",
            "'acme-absent'",
            "FromTheFuture",
            "SPI version 99",
            "TakesAnId",
            "'cpu', which is taken",
            "HasABrokenStep",
            "not written yet",
            "Misspelt",
            "not found",
            "LacksItsBase",
            "lacks the class " + PREFIX + "AbsentBase");
    Path plugin =
        jar(
            "broken.jar",
            Stream.concat(reasons.keySet().stream().sorted(), Stream.of("Good"))
                .toArray(String[]::new));

    try (Gantry gantry = Gantry.openWith(List.of(plugin))) {
      reasons.forEach(
          (name, reason) -> assertThat(reasonOf(gantry, PREFIX + name)).contains(reason));

      assertThat(gantry.devices())
          .filteredOn(DeviceInfo::available)
          .extracting(DeviceInfo::id)
          .containsOnlyOnce("cpu", "acme");
      assertThat(gantry.device("cpu").build(OnCpu.saxpy()).kernel().name()).isEqualTo("saxpy");
      OnCpu.assertFails(
          ErrorCode.DEVICE_UNAVAILABLE, () -> gantry.device("future"), "FromTheFuture");
    }
  }

  @Test
  void aBackEndOnTheClassPathIsFoundAndLosesAClashWithOurs() throws IOException {
    URL[] jars = {jar("visible.jar", "TakesAnId", "Good").toUri().toURL()};

    try (var loader = new URLClassLoader("application", jars, getClass().getClassLoader());
        Gantry gantry = Gantry.open(loader)) {
      assertThat(gantry.devices()).contains(new DeviceInfo("acme", "application", null));
      assertThat(reasonOf(gantry, PREFIX + "TakesAnId")).contains("taken");
    }
  }

  @Test
  void thePluginsFolderHoldsJarsAndFoldersOfThem() throws IOException {
    Files.createDirectories(folder.resolve("plugins/acme"));
    jar("plugins/acme/main.jar", "Good");
    jar("plugins/older.jar", "Good");
    Files.writeString(folder.resolve("plugins/torn.jar"), "PK");
    Files.writeString(folder.resolve("plugins/notes.txt"), "not a plugin");
    System.setProperty("gantry.plugins.dir", folder.resolve("plugins").toString());

    try (Gantry gantry = Gantry.open()) {
      assertThat(gantry.devices())
          .extracting(DeviceInfo::id)
          .containsOnlyOnce("acme")
          .doesNotContain("notes.txt");
      assertThat(reasonOf(gantry, "torn.jar")).contains("cannot read the plugin");
      assertThat(reasonOf(gantry, PREFIX + "Good")).contains("another build");
    } finally {
      System.clearProperty("gantry.plugins.dir");
    }
  }

  @Test
  void aPluginThatIsNamedMustBeReadable() {
    Invocation.of("devices --plugin %s", folder.resolve("absent.jar"))
        .assertFailed(2, "absent.jar");
  }

  @Test
  void librariesOverrideBuiltinsAndGiveWayToTheProgram() throws IOException {
    Path library =
        Files.writeString(
            folder.resolve("acme.c"),
            "int acme_seven(void) { return 7; } int toupper(int c) { return 0; }");
    Invocation.of("link %s -o %s", library, folder.resolve(System.mapLibraryName("acme")))
        .assertPrinted("");
    System.setProperty("acme.home", folder.toString());
    String kernel =
        """
        int twice(int), acme_seven(void);
        kernel void k(global float *out) {
          out[0] = exp(out[0]);
          out[1] = exp((float2)(out[1], 0)).x;
          out[2] = twice(acme_seven());
        }
        """;

    try (Gantry gantry = Gantry.openWith(List.of(jar("libraries.jar", "Libraries")))) {
      assertThat(run(gantry, kernel)).containsExactly(101, 102, 14);
      assertThat(run(gantry, kernel + "int twice(int x) { return -x; }")).endsWith(-7);
      NativeModule module =
          gantry.load(
              Source.c(
                  "int acme_seven(void), toupper(int); int f(int c) { return toupper(c) +"
                      + " acme_seven(); }"));
      assertThat(module.function("f").call((int) 'a')).isEqualTo('A' + 7);
      assertThat(module.exports()).extracting(Export::name).containsExactly("f");
      assertThat(
              gantry
                  .load(
                      ModuleSpec.of("named")
                          .withOptions(BuildOptions.defaults().withLibrary("acme")))
                  .function("acme_seven", FunctionType.of(NativeType.of(ScalarType.INT)))
                  .call())
          .isEqualTo(7);
    }
    try (Gantry without = Gantry.open()) {
      assertThat(
              run(
                  without,
                  kernel + "int twice(int x) { return x; } int acme_seven(void) { return 0; }")[0])
          .isBetween(2.7f, 2.8f);
    }
  }

  private static float[] run(Gantry gantry, String kernel) {
    Device cpu = gantry.device("cpu");
    Buffer out = cpu.copyOf(new float[] {1, 2, 3});
    cpu.build(Source.openCl(kernel)).kernel().run(Range.of(1), out);
    return out.toFloatArray();
  }

  private static String reasonOf(Gantry gantry, String id) {
    return gantry.devices().stream()
        .filter(device -> device.id().equals(id))
        .map(DeviceInfo::reason)
        .collect(joining("\n"));
  }

  private static Path jar(String name, String... modules) throws IOException {
    Path services = Files.createDirectories(folder.resolve("classes/META-INF/services"));
    Files.write(
        services.resolve(BackendModule.class.getName()),
        Stream.of(modules).map(module -> PREFIX + module).toList());
    runTool("jar", "cf", folder.resolve(name), "-C", folder.resolve("classes"), ".");
    return folder.resolve(name);
  }

  private static void runTool(String name, Object... arguments) {
    String[] words = Stream.of(arguments).map(Object::toString).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, words))
        .isZero();
  }
}
