package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.cache.DiskCache;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import dev.gantry.domain.files.Leftovers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

final class CachingTest extends OnCpu {
  @TempDir Path folder;

  private record Outcome(int value, boolean fromCache) {}

  @Test
  void anEditedOrShadowedHeaderChangesTheResult() throws IOException {
    Path library = Files.createDirectories(folder.resolve("a \"library\" é"));
    Path source =
        Files.writeString(
            folder.resolve("k.cl"),
            "#include \"value.h\"\nkernel void k(global int *out) { *out = VALUE; }");
    BuildOptions options = BuildOptions.defaults().withIncludeDirectory(library);
    Files.writeString(library.resolve("value.h"), "#define VALUE 1");
    assertThat(run(options, source)).isEqualTo(new Outcome(1, false));
    assertThat(run(options, source)).isEqualTo(new Outcome(1, true));

    Files.writeString(library.resolve("value.h"), "#define VALUE 2");
    assertThat(run(options, source)).isEqualTo(new Outcome(2, false));

    Files.writeString(folder.resolve("value.h"), "#define VALUE 3");
    assertThat(run(options, source)).isEqualTo(new Outcome(3, false));
  }

  @Test
  void aHeaderThatWasAskedAboutAndThenAppearsChangesTheResult() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("k.cl"),
            "kernel void k(global int *out) {\n#if __has_include(\"new.h\")\n*out = 1;\n#endif\n}");
    assertThat(run(BuildOptions.defaults(), source).value()).isZero();
    Files.createFile(folder.resolve("new.h"));
    assertThat(run(BuildOptions.defaults(), source).value()).isOne();
  }

  @Test
  void aHeaderFolderThatAppearsIsSearchedByAClangThatWasStartedAhead() throws IOException {
    Path first = folder.resolve("first");
    Path second = Files.createDirectory(folder.resolve("second"));
    Files.writeString(second.resolve("value.h"), "#define VALUE 1");
    Path source =
        Files.writeString(
            folder.resolve("k.cl"),
            "#include <value.h>\nkernel void k(global int *out) { *out = VALUE; }");
    BuildOptions options = DEFAULTS.withIncludeDirectory(first).withIncludeDirectory(second);
    run(options.withCache(false), source);
    assertThat(run(options, source).value()).isOne();

    Files.writeString(Files.createDirectory(first).resolve("value.h"), "#define VALUE 2");

    assertThat(run(options, source).value()).isEqualTo(2);
  }

  @Test
  void theSameTextInTwoFoldersFindsTheHeaderOfEach() throws IOException {
    for (int value = 1; value <= 2; value++) {
      Path own = Files.createDirectory(folder.resolve("folder" + value));
      Files.writeString(own.resolve("value.h"), "#define VALUE " + value);
      Path source =
          Files.writeString(
              own.resolve("k.cl"),
              "#include \"value.h\"\nkernel void k(global int *out) { *out = VALUE; }");
      assertThat(run(DEFAULTS, source).value()).isEqualTo(value);
    }
  }

  @Test
  void optionsArePartOfTheKey() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("k.cl"), "kernel void k(global int *out) { *out = VALUE; }");
    BuildOptions one = BuildOptions.defaults().withDefine("VALUE", "1");
    assertThat(
            Stream.of(
                    one,
                    one.withDefine("VALUE", "2"),
                    one,
                    one.withBoundsChecks(false),
                    one.withPasses("instcombine"),
                    one.withVectorWidth(4),
                    one.withCache(false))
                .map(options -> run(options, source)))
        .containsExactly(
            new Outcome(1, false),
            new Outcome(2, false),
            new Outcome(1, true),
            new Outcome(1, false),
            new Outcome(1, false),
            new Outcome(1, false),
            new Outcome(1, false));
  }

  @Test
  void aDamagedEntryIsForgotten() throws IOException {
    var cache = new DiskCache(folder, 1 << 20);
    String key = Bytes.utf8("key").digest();
    cache.put(key, Bytes.utf8("compiled code"));
    assertThat(cache.get(key)).contains(Bytes.utf8("compiled code"));

    Path file = folder.resolve(key + ".gantry");
    byte[] whole = Files.readAllBytes(file);
    for (int length = 0; length < whole.length; length++) {
      Files.write(file, Arrays.copyOf(whole, length));
      assertThat(cache.get(key)).isEmpty();
    }
  }

  @Test
  void theDiskCacheIsBoundedAndSparesOtherFiles() throws IOException {
    Path notes = Files.writeString(folder.resolve("notes.txt"), "mine");
    var cache = new DiskCache(folder, 10_000);
    IntStream.range(0, 50)
        .forEach(i -> cache.put(Bytes.utf8("key" + i).digest(), Bytes.copyOf(new byte[1000])));
    assertThat(cache.usage().bytes()).isBetween(5_000L, 10_000L);
    cache.clear();
    assertThat(cache.usage().entries()).isZero();
    assertThat(notes).exists();
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void entriesArePrivateAndOneThatIsALinkIsNeitherReadNorFollowed() throws IOException {
    var cache = new DiskCache(folder, 1 << 20);
    String key = Bytes.utf8("key").digest();
    Path file = folder.resolve(key + ".gantry");
    Path notes = Files.writeString(folder.resolve("notes.txt"), "mine");
    Files.createSymbolicLink(file, notes);

    assertThat(cache.get(key)).isEmpty();
    cache.put(key, Bytes.utf8("compiled code"));

    assertThat(notes).hasContent("mine");
    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void whatAKilledWriterLeftIsSweptAndALiveOnesDraftIsNot() throws IOException {
    Path dead = folder.resolve(".gantry-2147483647-abc.tmp");
    Path live = folder.resolve(Leftovers.newName());
    for (Path draft : List.of(dead, live)) {
      Files.setLastModifiedTime(Files.writeString(draft, "half an ent"), FileTime.fromMillis(0));
    }

    new DiskCache(folder, 1 << 20).clear();

    assertThat(dead).doesNotExist();
    assertThat(live).exists();
  }

  private static Outcome run(BuildOptions options, Path source) {
    try (Program program = cpu().build(options, Source.of(source));
        Buffer out = ints(1)) {
      program.kernel().run(Range.of(1), out);
      return new Outcome(out.toIntArray()[0], program.report().fromCache());
    }
  }
}
