package dev.gantry.llvm.toolchain;

import dev.gantry.domain.process.OperatingSystem;
import java.util.List;

/** The operating systems that bytedeco's jar serves, and how it lays out each one's files. */
public enum Platform {
  LINUX(
      "linux", "", "libLLVM.so", "libRemarks.so", "libLTO.so", "libjniLLVM.so", "libclang-cpp.so"),
  MACOS(
      "macosx",
      "",
      "libLLVM.dylib",
      "libRemarks.dylib",
      "libLTO.dylib",
      "libjniLLVM.dylib",
      "libclang-cpp.dylib"),
  WINDOWS("windows", ".exe", "Remarks.dll", "LTO.dll", "jniLLVM.dll");

  private final String prefix;
  private final String programSuffix;
  private final String libraries;

  Platform(String prefix, String programSuffix, String... libraries) {
    this.prefix = prefix;
    this.programSuffix = programSuffix;
    this.libraries = String.join(" ", libraries);
  }

  public static Platform current() {
    return switch (OperatingSystem.current()) {
      case WINDOWS -> WINDOWS;
      case MACOS -> MACOS;
      case LINUX, OTHER -> LINUX;
    };
  }

  /** Returns the processor family as bytedeco and Apple name it, such as {@code x86_64}. */
  public static String architecture() {
    return System.getProperty("os.arch").replace("amd64", "x86_64").replace("aarch64", "arm64");
  }

  /** Returns the Maven classifier of the jar with this platform's files. */
  String classifier() {
    return prefix + "-" + architecture();
  }

  String program(String name) {
    return name + programSuffix;
  }

  /** Returns the libraries, each after those that it needs. */
  List<String> libraries() {
    return List.of(libraries.split(" "));
  }

  /** Returns the name by which other files ask for a library, which the jar does not keep. */
  String installedName(String file) {
    return this == LINUX && file.endsWith(".so") && !file.contains("jni") ? file + ".20.1" : file;
  }
}
