package dev.gantry.llvm.worker;

import dev.gantry.domain.Image;
import dev.gantry.domain.process.ChildJvm;
import dev.gantry.llvm.ir.Llvm;
import dev.gantry.llvm.toolchain.Toolchain;
import dev.gantry.ports.Step;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The command line of a worker: this JVM's own {@code java}, with only the jars that it needs. */
final class WorkerCommand {
  /** The system properties by which a launcher has the JDK's AOT cache written, and later used. */
  private static final String RECORD_TO = "gantry.worker.recordTo";

  private static final String AOT_CACHE = "gantry.worker.aotCache";

  private WorkerCommand() {}

  static boolean isRecording() {
    return System.getProperty(RECORD_TO) != null;
  }

  static List<String> build() {
    List<String> command =
        new ArrayList<>(
            List.of(
                ChildJvm.program().toString(),
                "-Xms32m",
                "-Xmx2g",
                "-XX:+ExitOnOutOfMemoryError",
                // Standard output carries the protocol.
                "-Xlog:disable",
                "-XX:+DisplayVMOutputToStderr"));
    Optional.ofNullable(System.getProperty(RECORD_TO))
        .ifPresent(file -> command.add("-XX:AOTCacheOutput=" + file));
    Optional.ofNullable(System.getProperty(AOT_CACHE))
        .ifPresent(file -> command.add("-XX:AOTCache=" + file));
    command.addAll(ChildJvm.options(classPath()));
    command.add(WorkerMain.class.getName());
    Toolchain.libraries().forEach(library -> command.add(library.toString()));
    return command;
  }

  private static List<Path> classPath() {
    return Stream.concat(
            Stream.of(WorkerMain.class, Step.class, Image.class), Llvm.bindingClasses().stream())
        .map(ChildJvm::entryOf)
        .toList();
  }
}
