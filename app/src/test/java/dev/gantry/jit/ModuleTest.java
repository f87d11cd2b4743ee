package dev.gantry.jit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gantry.OnCpu;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Export;
import dev.gantry.domain.FunctionType;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.NativeType;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ModuleTest extends OnCpu {
  private static final Source ADD =
      Source.c(
          "int counter = 40; int add(int a, int b) { return a + b + counter; } static int inner(void) { return 0; }");

  @ParameterizedTest
  @ValueSource(strings = {"ll", "bc", "obj"})
  void eachKindOfInputLoads(String kind) {
    try (NativeModule module =
        gantry().load(compiler().compile(Target.HOST, kindOf(kind), DEFAULTS, ADD).toSource())) {
      NativeType number = NativeType.of(ScalarType.INT);
      assertThat(module.function("add", FunctionType.of(number, number, number)).call(1, 1))
          .isEqualTo(42);
    }
  }

  @Test
  void exportsAreListedAndVariablesAreShared() {
    try (NativeModule module = gantry().load(ADD)) {
      assertThat(module.exports())
          .extracting(Export::name)
          .containsExactlyInAnyOrder("counter", "add");
      module.lookup("counter").orElseThrow().set(ValueLayout.JAVA_INT, 0, 100);
      assertThat(module.function("add").call(1, 2)).isEqualTo(103);
      assertThat(module.lookup("inner")).isEmpty();
      assertThat(module.ir()).contains("define", "@add(");
      assertThat(module.assembly()).contains("add:");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void constructorsRunAtLoadAndDestructorsAtClose(boolean asObject) {
    Source source =
        Source.c(
            """
        void note(int);
        __attribute__((constructor(300))) static void second(void) { note(2); }
        __attribute__((constructor(200))) static void first(void) { note(1); }
        __attribute__((destructor(200))) static void last(void) { note(5); }
        __attribute__((destructor(300))) static void fourth(void) { note(4); }
        int atexit(void (*)(void));
        static void third(void) { note(3); }
        __attribute__((constructor)) static void arrange(void) { atexit(third); }
        """);
    List<Integer> events = new ArrayList<>();
    NativeModule module =
        gantry()
            .load(
                ModuleSpec.of(
                        "m",
                        asObject
                            ? compiler()
                                .compile(Target.HOST, ImageKind.OBJECT, DEFAULTS, source)
                                .toSource()
                            : source)
                    .withFunction("note", IntConsumer.class, events::add));
    assertThat(events).containsExactly(1, 2);
    module.close();
    assertThat(events).containsExactly(1, 2, 3, 4, 5);
  }

  @Test
  void codeForAnotherMachineIsRefused() {
    Source riscv =
        compiler()
            .compile(Target.parse("riscv64-linux-gnu"), ImageKind.OBJECT, DEFAULTS, ADD)
            .toSource();
    assertThatThrownBy(() -> gantry().load(riscv))
        .isInstanceOf(GantryException.class)
        .hasMessageContaining("riscv64");
    assertFails(
        ErrorCode.LINK_FAILED,
        () -> gantry().load(Source.llvmIr("target triple = \"riscv64-linux-gnu\"")),
        "riscv64");
    assertFails(
        ErrorCode.LINK_FAILED,
        () -> gantry().load(Source.llvmIr("target datalayout = \"E-p:32:32\"")),
        "layout");
  }

  @Test
  void aDependencyLivesAsLongAsItsDependants() {
    List<Integer> closed = new ArrayList<>();
    NativeModule base =
        gantry()
            .load(
                ModuleSpec.of(
                        "base",
                        Source.c(
                            "void note(int); int seven(void) { return 7; } __attribute__((destructor)) static void end(void) { note(1); }"))
                    .withFunction("note", IntConsumer.class, closed::add));
    NativeModule top =
        gantry()
            .load(
                ModuleSpec.of(
                        "top", Source.c("int seven(void); int twice(void) { return 2 * seven(); }"))
                    .withDependency(base));
    NativeFunction direct = base.function("seven");
    base.close();
    assertFails(ErrorCode.CLOSED, direct::call, "base");
    assertThat(top.function("twice").call()).isEqualTo(14);
    assertThat(top.function("seven").call()).isEqualTo(7);
    assertThat(closed).isEmpty();
    top.close();
    assertThat(closed).containsExactly(1);
  }

  @Test
  void modulesMayDefineTheSameName() {
    try (NativeModule one = gantry().load(Source.c("int f(void) { return 1; }"));
        NativeModule two =
            gantry()
                .load(
                    ModuleSpec.of("two", Source.c("int f(void) { return 2; }"))
                        .withDependency(one))) {
      assertThat(one.function("f").call()).isEqualTo(1);
      assertThat(two.function("f").call()).isEqualTo(2);
    }
  }

  @Test
  void aCycleIsRefusedWithItsPath() {
    assertFails(
        ErrorCode.LINK_FAILED,
        () ->
            gantry()
                .loadAll(
                    ModuleSpec.of("a", ADD).withDependency("b"),
                    ModuleSpec.of("b", ADD).withDependency("c"),
                    ModuleSpec.of("c", ADD).withDependency("a")),
        "a -> b -> c -> a");
  }

  @Test
  void closingWaitsForACallUnderWay() throws Exception {
    var entered = new CompletableFuture<Boolean>();
    var release = new CompletableFuture<Boolean>();
    NativeModule module =
        gantry()
            .load(
                ModuleSpec.of("m", Source.c("void pause(void); int f(void) { pause(); return 5; }"))
                    .withFunction(
                        "pause",
                        Runnable.class,
                        () -> {
                          entered.complete(true);
                          release.join();
                        }));
    NativeFunction function = module.function("f");
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      Future<Object> call = threads.submit(() -> function.call());
      entered.join();
      Future<?> closing = threads.submit(module::close);
      assertThatThrownBy(() -> closing.get(100, TimeUnit.MILLISECONDS))
          .isInstanceOf(TimeoutException.class);
      release.complete(true);
      assertThat(call.get()).isEqualTo(5);
      closing.get();
    }
    assertFails(ErrorCode.CLOSED, function::call, "closed");
  }

  @Test
  void anyThreadCanCompile() throws InterruptedException {
    List<Object> results = new CopyOnWriteArrayList<>();
    for (Thread.Builder kind :
        List.of(Thread.ofVirtual(), Thread.ofPlatform().stackSize(200 << 10))) {
      String deep =
          "int f(int x) { return "
              + "(x + ".repeat(200)
              + System.nanoTime()
              + " * 0"
              + ")".repeat(200)
              + "; }";
      kind.start(
              () -> {
                try (NativeModule module = gantry().load(Source.c(deep))) {
                  results.add(module.function("f").call(1));
                }
              })
          .join();
    }
    assertThat(results).containsExactly(200, 200);
  }
}
