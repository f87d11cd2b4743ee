package dev.gantry.llvm.lld;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Damage;
import dev.gantry.domain.binary.ElfFile;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an AMDGPU object or code object says about itself in its metadata notes. */
record AmdgpuObject(
    String name, Optional<Target> target, List<Map<?, ?>> kernels, List<ElfFile.Symbol> symbols) {
  private static final int METADATA_NOTE = 32;

  static Optional<ElfFile> elfOf(Image image) {
    return ElfFile.read(image.name(), image.content())
        .filter(elf -> elf.architecture().equals(Optional.of("amdgcn")));
  }

  static AmdgpuObject read(Image image) {
    ElfFile elf =
        elfOf(image)
            .orElseThrow(
                () -> ErrorCode.LINK_FAILED.error(image.name() + " is not an AMDGPU object"));
    return Damage.guard(
        image.name(),
        "AMDGPU object",
        () -> {
          List<Map<?, ?>> notes =
              elf.notes(METADATA_NOTE).stream()
                  .<Map<?, ?>>map(
                      note ->
                          (Map<?, ?>)
                              MessagePack.read(note.buffer().order(ByteOrder.BIG_ENDIAN), 0))
                  .toList();
          return new AmdgpuObject(
              image.name(),
              notes.stream()
                  .map(note -> note.get("amdhsa.target"))
                  .filter(Objects::nonNull)
                  .map(id -> Target.parse(id.toString().replaceFirst(".*?-(?=gfx)", "")))
                  .findFirst(),
              notes.stream().flatMap(note -> maps(note.get("amdhsa.kernels")).stream()).toList(),
              elf.symbols().stream().filter(ElfFile.Symbol::global).toList());
        });
  }

  static List<Map<?, ?>> maps(@Nullable Object list) {
    return list instanceof List<?> items
        ? items.stream()
            .filter(Map.class::isInstance)
            .<Map<?, ?>>map(item -> (Map<?, ?>) item)
            .toList()
        : List.of();
  }

  static long number(Map<?, ?> map, String key) {
    return map.get(key) instanceof Long number ? number : 0;
  }

  List<Long> wavefrontSizes() {
    return kernels.stream().map(kernel -> number(kernel, ".wavefront_size")).distinct().toList();
  }
}
