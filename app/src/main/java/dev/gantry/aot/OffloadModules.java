package dev.gantry.aot;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Export;
import dev.gantry.domain.Identifiers;
import dev.gantry.domain.Source;
import dev.gantry.domain.binary.Binaries;
import dev.gantry.domain.binary.Bundle;
import dev.gantry.domain.binary.Manifest;
import dev.gantry.domain.binary.OffloadBinary;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/**
 * Makes the modules of IR that embed images in a host program, and register them with OpenMP's
 * runtime.
 */
public final class OffloadModules {
  /** The table of entries as LLVM 22's runtime has it. The linker marks the ends of its section. */
  private static final String REGISTRATION =
      """
      %%entry = type { i64, i16, i16, i32, ptr, ptr, i64, i64, ptr }
      %%image = type { ptr, ptr, ptr, ptr }
      @__start_llvm_offload_entries = external hidden constant [0 x %%entry]
      @__stop_llvm_offload_entries = external hidden constant [0 x %%entry]
      @no_entries = internal constant [0 x %%entry] zeroinitializer, section "llvm_offload_entries", align 8
      @llvm.compiler.used = appending global [1 x ptr] [ptr @no_entries], section "llvm.metadata"
      @images = internal constant [%1$d x %%image] [%2$s]
      @descriptor = internal constant { i32, ptr, ptr, ptr }
          { i32 %1$d, ptr @images, ptr @__start_llvm_offload_entries, ptr @__stop_llvm_offload_entries }
      @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @register, ptr null }]
      declare void @__tgt_register_lib(ptr)
      declare void @__tgt_unregister_lib(ptr)
      declare i32 @atexit(ptr)
      define internal void @register() {
        call void @__tgt_register_lib(ptr @descriptor)
        call i32 @atexit(ptr @unregister)
        ret void
      }
      define internal void @unregister() {
        call void @__tgt_unregister_lib(ptr @descriptor)
        ret void
      }
      """;

  private static final String ENTRY =
      """
      @gantry_region_%1$s = constant i8 0
      @name.%1$s = internal constant %2$s
      @gantry_entry.%1$s = weak hidden constant %%entry
          { i64 0, i16 1, i16 1, i32 0, ptr @gantry_region_%1$s, ptr @name.%1$s, i64 0, i64 0, ptr null }, section "llvm_offload_entries", align 8
      """;

  private OffloadModules() {}

  /** The section is for tools, and a final link leaves it out. */
  public static Source embedding(Bundle bundle) {
    return Source.llvmIr(
            "@bundle = private constant "
                + DataModules.array(bundle.toBytes())
                + ", section \""
                + Bundle.SECTION
                + "\", align 16, !exclude !{}\n"
                + "@llvm.compiler.used = appending global [1 x ptr] [ptr @bundle], section \"llvm.metadata\"\n")
        .named("the embedded bundle");
  }

  /**
   * Registers the images, and as {@code gantry_region_NAME} each wrapped kernel that all of them
   * have.
   */
  public static Source registering(List<Bundle.Entry> images, Consumer<String> warn) {
    var text = new StringBuilder();
    List<String> records = new ArrayList<>();
    for (Bundle.Entry image : images) {
      OffloadBinary.Stored stored = OffloadBinary.write(image);
      String name = "@image." + records.size();
      text.append(name)
          .append(" = internal constant ")
          .append(DataModules.array(stored.bytes()))
          .append(", section \"" + Bundle.SECTION + "\", align 16\n");
      IntFunction<String> at =
          offset ->
              "ptr getelementptr (i8, ptr "
                  + name
                  + ", i64 "
                  + (stored.imageOffset() + offset)
                  + ")";
      records.add(
          "%image { "
              + at.apply(0)
              + ", "
              + at.apply(image.content().size())
              + ", ptr @__start_llvm_offload_entries, ptr @__stop_llvm_offload_entries }");
    }
    text.insert(
        0, String.format(Locale.ROOT, REGISTRATION, records.size(), String.join(", ", records)));
    commonEntries(images, warn)
        .forEach(
            name ->
                text.append(
                    String.format(
                        ENTRY,
                        name,
                        DataModules.array(Bytes.utf8(Identifiers.OFFLOAD_PREFIX + name + "\0")))));
    return Source.llvmIr(text.toString()).named("the offload registration");
  }

  private static Set<String> commonEntries(List<Bundle.Entry> images, Consumer<String> warn) {
    Set<String> common = new TreeSet<>();
    images.forEach(image -> common.addAll(entriesOf(image)));
    for (Bundle.Entry image : images) {
      Set<String> own = entriesOf(image);
      boolean lostSome = common.retainAll(own);
      if (lostSome
          || (own.isEmpty()
              && !Manifest.findIn(image.label(), image.content()).stream()
                  .allMatch(manifest -> manifest.kernels().isEmpty()))) {
        warn.accept(
            "the image for "
                + image.label()
                + " has kernels with no offload entry, which are not registered; bundle portable IR, or name them with --offload-entry");
      }
    }
    return common;
  }

  private static Set<String> entriesOf(Bundle.Entry image) {
    return Binaries.toImage(image.toSource("bundle")).exports().stream()
        .map(Export::name)
        .filter(name -> name.startsWith(Identifiers.OFFLOAD_PREFIX) && Identifiers.isValid(name))
        .map(name -> name.substring(Identifiers.OFFLOAD_PREFIX.length()))
        .collect(Collectors.toSet());
  }
}
