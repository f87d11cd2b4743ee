package dev.gantry.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class SourceTest {
  @TempDir Path folder;

  @Test
  void aBinaryFileIsKnownByItsContentAndTextByItsExtension() throws IOException {
    assertThat(
            Source.of(
                    Files.write(folder.resolve("misnamed.cl"), HexFormat.of().parseHex("4243c0de")))
                .kind())
        .isEqualTo(ImageKind.BITCODE);
    assertThat(Source.of(Files.writeString(folder.resolve("K.LL"), "")).kind())
        .isEqualTo(ImageKind.LLVM_IR);
    Path unknown = Files.writeString(folder.resolve("k.txt"), "");
    assertThatThrownBy(() -> Source.of(unknown)).hasMessageContainingAll("k.txt", ".cl");
  }

  @Test
  void aByteOrderMarkIsDropped() {
    assertThat(Source.llvmIr("\uFEFF; ir").content()).isEqualTo(Bytes.utf8("; ir"));
  }
}
