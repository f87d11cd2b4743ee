package dev.gantry.jit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.Gantry;
import dev.gantry.OnCpu;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class RuntimeTest {
  private static final Source SOURCE =
      Source.c(
          """
      #include <gantry_runtime.h>
      static int32_t cell(int64_t i, void *row) { ((int *)row)[i] += i; return 0; }
      static int32_t row(int64_t i, void *table) { return gantry_parallel_for(cell, 0, 8, (int *)table + 8 * i); }
      int fill(int *table) { return gantry_parallel_for(row, 0, 8, table); }
      int fill_by_tasks(int *table) {
        gantry_task tasks[] = {{row, table}, {row, table}};
        return gantry_run_tasks(tasks, 2);
      }
      static int32_t say(int64_t i, void *text) { gantry_print(text); return 0; }
      int chorus(const char *text) { return gantry_parallel_for(say, 0, 50, (void *)text); }
      static int32_t complain(int64_t i, void *unused) { gantry_error(i ? "second" : "first"); return 0; }
      int complaints(void) { return gantry_parallel_for(complain, 0, 2, 0); }
      static int32_t fail(int64_t i, void *unused) { return 7; }
      int silent(void) { return gantry_parallel_for(fail, 0, 4, 0); }
      long allocate(void) { void *p = gantry_malloc(100); gantry_trace("got", 100); gantry_free(p); return (long)p; }
      int context(void) { return *(int *)gantry_user_context(); }
      double cosine(double x) { return ((double (*)(double))gantry_symbol(gantry_load_library("m"), "cos"))(x); }
      bool remembered(int key) {
        long value;
        if (gantry_memo_lookup(&key, sizeof key, &value, sizeof value)) return value == key;
        value = key;
        gantry_memo_store(&key, sizeof key, &value, sizeof value, key % 2);
        return false;
      }
      """);

  private final Gantry gantry = Gantry.open();
  private final NativeModule module = gantry.load(SOURCE);
  private final Arena arena = Arena.ofAuto();

  @AfterEach
  void close() {
    gantry.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void loopsAndTasksNest(int threads) {
    gantry.hostRuntime().setThreads(threads);
    MemorySegment table = arena.allocate(ValueLayout.JAVA_INT, 64);
    module.function("fill").run(table);
    module.function("fill_by_tasks").run(table);
    assertThat(table.toArray(ValueLayout.JAVA_INT))
        .containsExactly(IntStream.range(0, 64).map(i -> i % 8 * (i < 16 ? 2 : 1)).toArray());
  }

  @Test
  void theNarrowestHandlerWins() {
    Set<String> heard = new ConcurrentSkipListSet<>();
    Function<String, Handlers> as =
        name -> Handlers.none().withPrint(text -> heard.add(name + text));
    gantry.hostRuntime().setHandlers(as.apply("gantry"));
    NativeModule own = gantry.load(ModuleSpec.of("own", SOURCE).withHandlers(as.apply("module")));
    module.function("chorus").run("1");
    own.function("chorus").run("2");
    as.apply("call").during(() -> own.function("chorus").run("3"));
    assertThat(heard).containsExactly("call3", "gantry1", "module2");
  }

  @Test
  void concurrentCallsKeepTheirOwnHandlers() {
    NativeFunction chorus = module.function("chorus");
    IntStream.range(0, 40)
        .parallel()
        .mapToObj(String::valueOf)
        .forEach(
            text -> {
              List<String> heard = new CopyOnWriteArrayList<>();
              Handlers.none().withPrint(heard::add).during(() -> chorus.run(text));
              assertThat(heard).hasSize(50).containsOnly(text);
            });
  }

  @Test
  void errorsOfAllThreadsBecomeOneException() {
    OnCpu.assertFails(
        ErrorCode.KERNEL_FAILED, () -> module.function("complaints").run(), "first", "second");
    OnCpu.assertFails(
        ErrorCode.KERNEL_FAILED,
        () -> module.function("silent").run(),
        "status 7",
        "no error message");
    List<String> errors = new CopyOnWriteArrayList<>();
    Handlers.none().withError(errors::add).during(() -> module.function("complaints").run());
    assertThat(errors).containsExactlyInAnyOrder("first", "second");
  }

  @Test
  void memoryTracesContextAndSchedulingCanBeReplaced() {
    List<String> events = new ArrayList<>();
    MemorySegment memory = arena.allocateFrom(ValueLayout.JAVA_INT, 31);
    Handlers handlers =
        Handlers.none()
            .withUserContext(memory)
            .withTrace((event, value) -> events.add(event + value))
            .withParallelFor((count, _) -> events.add("loop" + count))
            .withAllocator(
                new Handlers.Allocator() {
                  @Override
                  public MemorySegment allocate(long byteSize) {
                    return memory;
                  }

                  @Override
                  public void free(MemorySegment freed) {
                    events.add("free");
                  }
                });
    assertThat((long) module.function("allocate").call() % 64).isZero();
    handlers.during(
        () -> {
          assertThat(module.function("allocate").call()).isEqualTo(memory.address());
          assertThat(module.function("context").call()).isEqualTo(31);
          module.function("chorus").run("unheard");
        });
    assertThat(events).containsExactly("got100", "free", "loop50");
  }

  @Test
  void tasksAndLibrariesCanBeReplaced() {
    MemorySegment twice =
        gantry
            .load(Source.c("double twice(double x) { return 2 * x; }"))
            .lookup("twice")
            .orElseThrow();
    List<String> events = new ArrayList<>();
    Handlers handlers =
        Handlers.none()
            .withTasks((count, _) -> events.add("tasks" + count))
            .withLibraries(
                new Handlers.Libraries() {
                  @Override
                  public MemorySegment load(String name) {
                    events.add(name);
                    return MemorySegment.ofAddress(77);
                  }

                  @Override
                  public MemorySegment find(MemorySegment library, String symbol) {
                    events.add(symbol + library.address());
                    return twice;
                  }
                });
    handlers.during(
        () -> {
          module.function("fill_by_tasks").run(arena.allocate(ValueLayout.JAVA_INT, 64));
          assertThat(module.function("cosine").call(4.0)).isEqualTo(8.0);
        });
    assertThat(events).containsExactly("tasks2", "m", "cos77");
  }

  @Test
  void bitcodeThatWasBuiltAheadOfTimeIsLinkedWithTheRuntimeAtLoad() {
    Source bitcode =
        gantry
            .compiler()
            .compile(Target.HOST, ImageKind.TARGET_BITCODE, BuildOptions.defaults(), SOURCE)
            .toSource();
    assertThat(gantry.load(bitcode).function("cosine").call(0.0)).isEqualTo(1.0);
  }

  @Test
  void librariesAreLoadedAtRunTime() {
    assertThat(module.function("cosine").call(0.0)).isEqualTo(1.0);
  }

  @Test
  void theMemoCacheEvictsByTagAndByAge() {
    NativeFunction remembered = module.function("remembered");
    assertThat(Stream.of(1, 2, 1, 2).map(key -> remembered.call(key)))
        .containsExactly(false, false, true, true);
    gantry.hostRuntime().evict(1);
    assertThat(Stream.of(2, 1).map(key -> remembered.call(key))).containsExactly(true, false);
    gantry.hostRuntime().setMemoLimit(gantry.hostRuntime().memoSize());
    assertThat(Stream.of(3, 1, 2).map(key -> remembered.call(key)))
        .containsExactly(false, true, false);
  }

  @Test
  void theRuntimeGoesWithItsLastUser() {
    NativeModule second = gantry.load(SOURCE);
    module.function("remembered").call(1);
    module.close();
    assertThat(second.function("remembered").call(1)).isEqualTo(true);
    second.close();
    assertThat(gantry.hostRuntime().isActive()).isFalse();
    assertThat(gantry.hostRuntime().memoSize()).isZero();
  }
}
