package dev.gantry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.OnCpu;
import dev.gantry.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** C programs use what the command line writes. */
final class AheadOfTimeTest {
  private static final Path OFFLOAD_RUNTIME = Path.of("/usr/lib/llvm-22/lib/libomptarget.so.22.1");

  @TempDir Path folder;
  private Path kernel;

  @BeforeEach
  void writeKernel() throws IOException {
    kernel = write("saxpy.cl", OnCpu.saxpy().content().text());
  }

  @Test
  void aSharedLibraryHasItsExportsItsDataAndAHeader() throws IOException {
    Path host =
        write(
            "host.c",
            "double cbrt(double); double root(double x) { return cbrt(x); } int hidden(void) { return 1; }");
    Path library = folder.resolve("libk.so");
    Invocation.of(
            "link %s --target host -l m --export root,greeting,greeting_size --embed greeting=%s --header %s -o %s",
            host, write("data.txt", "hello"), folder.resolve("host.h"), library)
        .assertPrinted("");
    Path kernels = folder.resolve("libsaxpy.so");
    Invocation.of(
            "link %s --target host --header %s -o %s", kernel, folder.resolve("saxpy.h"), kernels)
        .assertPrinted("");
    assertThat(Files.readString(folder.resolve("host.h"))).doesNotContain("hidden");
    assertThat(
            runC(
                """
        #include <stdio.h>
        #include "host.h"
        #include "saxpy.h"
        int main(void) {
          float x[3] = {1, 2, 3}, y[3] = {0};
          gantry_range range = {1, {3}};
          int done = saxpy(&range, 2, x, sizeof x, y, sizeof y, 3);
          int failed = saxpy(&range, 0, x, sizeof(float), y, sizeof y, 3);
          printf("%g %s %d %g %d %d", root(27), (const char *)greeting, (int)greeting_size, y[2], done, failed);
        }
        """,
                library, kernels))
        .isEqualTo("3 hello 5 6 0 1");
  }

  @Test
  void objectsRegisterTheirFunctionsUnderAPrefix() throws IOException {
    for (String name : List.of("one", "two")) {
      Invocation.of(
              "compile %s --prefix " + name + "_ -D TEXT=\"" + name + "\" -o %s",
              write("f.c", "const char *name(void) { return TEXT; }"),
              folder.resolve(name + ".o"))
          .assertPrinted("");
    }
    assertThat(
            runC(
                """
        #include <stdio.h>
        const char *one_name(void);
        void *two_lookup(const char *);
        int main(void) {
          const char *(*found)(void) = two_lookup("name");
          printf("%s %s %d", one_name(), found(), two_lookup("other") == NULL);
        }
        """,
                folder.resolve("one.o"), folder.resolve("two.o")))
        .isEqualTo("one two 1");
  }

  @Test
  void aWrappedKernelRunsOnOpenMpsRuntime() throws IOException {
    Tools.require("liboffload-22", Files.exists(OFFLOAD_RUNTIME));
    Path bundle = folder.resolve("k.bundle");
    Path object = folder.resolve("wrapped.o");
    Invocation.of(
            "bundle %s --target host --emit bc --offload-entry scale -o %s",
            write(
                "k.c",
                "void scale(float *x, float a, int n) { for (int i = 0; i < n; i++) x[i] *= a; }"),
            bundle)
        .assertPrinted("");
    Invocation.of("wrap %s -o %s", bundle, object).assertPrinted("");
    assertThat(runOffloaded("scale", object)).isEqualTo("0 2.5 5 7.5");
  }

  @Test
  void aWrappedOpenClKernelRunsThereToo() throws IOException {
    Tools.require("liboffload-22", Files.exists(OFFLOAD_RUNTIME));
    Path bundle = folder.resolve("k.bundle");
    Path object = folder.resolve("wrapped.o");
    Invocation.of(
            "bundle %s -o %s",
            write(
                "k.cl",
                "kernel void scale(global float *x, float a, int n) { for (int i = get_global_id(0); i < n; i += get_global_size(0)) x[i] *= a; }"),
            bundle)
        .assertPrinted("");
    Invocation.of(
            "wrap %s --host %s -o %s",
            bundle, write("host.c", "int extra(void) { return 1; }"), object)
        .assertPrinted("");
    assertThat(runOffloaded("scale", object)).isEqualTo("0 2.5 5 7.5");
  }

  private String runOffloaded(String name, Path object) throws IOException {
    return runC(
        """
        #include <stdint.h>
        #include <stdio.h>
        #include <string.h>
        extern const char REGION;
        struct launch {
          uint32_t version, count;
          void *bases, *pointers, *sizes, *types, *names, *mappers;
          uint64_t trips, flags;
          uint32_t teams[3], threads[3], local_memory;
        };
        int __tgt_target_kernel(void *, int64_t, int32_t, int32_t, const void *, struct launch *);
        int main(void) {
          float x[3] = {1, 2, 3}, a = 2.5f;
          void *arguments[3] = {x, 0, (void *)3};
          memcpy(&arguments[1], &a, sizeof a);
          enum { TO = 1, FROM = 2, PARAMETER = 0x20, LITERAL = 0x100 };
          int64_t sizes[3] = {sizeof x, 4, 4};
          int64_t types[3] = {TO | FROM | PARAMETER, LITERAL | PARAMETER, LITERAL | PARAMETER};
          struct launch launch = {3, 3, arguments, arguments, sizes, types};
          int status = __tgt_target_kernel(0, 0, 1, 1, &REGION, &launch);
          printf("%d %g %g %g", status, x[0], x[1], x[2]);
        }
        """
            .replace("REGION", "gantry_region_" + name),
        object,
        OFFLOAD_RUNTIME,
        "-Wl,-rpath," + OFFLOAD_RUNTIME.getParent());
  }

  private String runC(String code, Object... inputs) throws IOException {
    Path program = folder.resolve("program");
    Tools.run(
        "gcc",
        Stream.concat(Stream.of("-o", program, write("main.c", code)), Stream.of(inputs))
            .toArray());
    return Tools.run(program);
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
