package dev.gantry.plugin;

import com.google.inject.Inject;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Source;
import dev.gantry.ports.FileType;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The extensions that back ends add, and then Gantry's own. */
public final class FileTypes {
  private final Map<String, ImageKind> added = new HashMap<>();

  @Inject
  FileTypes(Set<FileType> types) {
    for (FileType type : types) {
      ImageKind earlier = added.putIfAbsent(type.extension(), type.kind());
      if (earlier != null) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "it claims the extension ." + type.extension() + ", which is taken for " + earlier);
      }
    }
  }

  public Source read(Path file) {
    String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    ImageKind kind =
        name.contains(".") ? added.get(name.substring(name.lastIndexOf('.') + 1)) : null;
    return kind == null ? Source.of(file) : Source.of(file, kind);
  }

  public Optional<ImageKind> emittedAs(String word) {
    return ImageKind.emittedAs(word)
        .or(() -> Optional.ofNullable(added.get(word.toLowerCase(Locale.ROOT))));
  }
}
