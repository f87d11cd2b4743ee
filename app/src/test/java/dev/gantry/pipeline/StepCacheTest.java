package dev.gantry.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.cache.DiskCache;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.PostProcessor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class StepCacheTest {
  private static final Image INPUT = Image.of("input", ImageKind.C, Bytes.EMPTY);

  @TempDir Path folder;
  private final AtomicInteger runs = new AtomicInteger();

  /** A test double: a step that has only an identity, since each test gives the work. */
  private record FakeStep(String name, String version, Set<ImageKind> accepts, ImageKind produces)
      implements PostProcessor {
    FakeStep(String version) {
      this("fake", version, Set.of(ImageKind.C), ImageKind.C);
    }

    @Override
    public boolean supports(Target target) {
      return true;
    }
  }

  @Test
  void threadsThatAskForTheSameResultMakeItOnce() {
    StepCache cache = onDisk(folder);
    Function<BuildContext, String> slow =
        _ -> {
          LockSupport.parkNanos(20_000_000);
          return "made";
        };

    List<CompletableFuture<String>> results =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> run(cache, "1", Target.HOST, slow), Thread::startVirtualThread))
            .limit(16)
            .toList();

    assertThat(results).extracting(CompletableFuture::join).containsOnly("made");
    assertThat(runs).hasValue(1);
  }

  @Test
  void theStepsVersionAndTheTargetsFeaturesArePartOfTheKey() {
    StepCache cache = onDisk(folder);
    var narrower = new Target(Target.HOST.triple(), "", "-avx2");

    assertThat(run(cache, "1", Target.HOST, _ -> "first")).isEqualTo("first");
    assertThat(run(cache, "2", Target.HOST, _ -> "newer")).isEqualTo("newer");
    assertThat(run(cache, "1", narrower, _ -> "narrow")).isEqualTo("narrow");
    assertThat(run(cache, "1", Target.HOST, _ -> "again")).isEqualTo("first");
  }

  @Test
  void aFileThatIsReplacedWhileTheStepRunsLeavesNoStaleEntry() throws IOException {
    StepCache cache = onDisk(folder.resolve("cache"));
    Path header = Files.writeString(folder.resolve("header"), "old");
    Path edited = Files.writeString(folder.resolve("edited"), "new");
    Files.setLastModifiedTime(edited, FileTime.fromMillis(0));
    Function<BuildContext, String> read =
        context -> {
          context.dependsOn(header);
          String content = Bytes.readInput(header).text();
          edited.toFile().renameTo(header.toFile());
          return content;
        };

    run(cache, "1", Target.HOST, read);

    assertThat(run(cache, "1", Target.HOST, read)).isEqualTo("new");
  }

  @Test
  void anEntryWithAnyByteDamagedIsRebuilt() throws IOException {
    StepCache cache = onDisk(folder);
    run(cache, "1", Target.HOST, _ -> "made");
    Path file = folder.toFile().listFiles()[0].toPath();
    int size = (int) Files.size(file);

    for (int at = 0; at < size; at++) {
      byte[] content = Files.readAllBytes(file);
      content[at] ^= 1;
      Files.write(file, content);
      assertThat(run(cache, "1", Target.HOST, _ -> "made")).isEqualTo("made");
    }

    assertThat(runs).hasValue(1 + size);
  }

  @Test
  void aFolderThatCannotBeWrittenCostsOnlyTime() throws IOException {
    StepCache cache = onDisk(Files.createFile(folder.resolve("a file")).resolve("cache"));

    assertThat(run(cache, "1", Target.HOST, _ -> "first")).isEqualTo("first");
    assertThat(run(cache, "1", Target.HOST, _ -> "second")).isEqualTo("second");
  }

  private static StepCache onDisk(Path folder) {
    return new StepCache(new DiskCache(folder, 1 << 20));
  }

  private String run(
      StepCache cache, String version, Target target, Function<BuildContext, String> work) {
    var request = new BuildRequest(target, BuildOptions.defaults(), null);
    return cache
        .run(
            new FakeStep(version),
            List.of(INPUT),
            new StepRun(request, new BuildRecorder(), new Dumps(request)),
            context -> {
              runs.incrementAndGet();
              return INPUT.convertedTo(ImageKind.C, Bytes.utf8(work.apply(context)));
            })
        .content()
        .text();
  }
}
