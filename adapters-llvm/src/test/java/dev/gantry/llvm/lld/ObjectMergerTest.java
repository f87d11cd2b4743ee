package dev.gantry.llvm.lld;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.ports.BuildContext;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ObjectMergerTest {
  private final ObjectMerger merger = new ObjectMerger(new Lld(null));
  private final BuildContext context =
      BuildContext.silent(new BuildRequest(Target.HOST, BuildOptions.defaults(), null));

  @ParameterizedTest
  @ValueSource(strings = {"__mod_init_func", ".CRT$XCU"})
  void constructorsThatWouldNotRunAreRefused(String section) {
    assertThatThrownBy(() -> merger.process(List.of(standInObject(section)), context))
        .hasMessageContaining("no constructor");
  }

  @Test
  void anObjectThatIsNotElfPassesOnlyAlone() {
    Image plain = standInObject("__text");

    assertThat(merger.process(List.of(plain), context).content()).isEqualTo(plain.content());
    assertThatThrownBy(() -> merger.process(List.of(plain, plain), context))
        .hasMessageContaining("only one");
  }

  private static Image standInObject(String section) {
    return Image.of("a.o", ImageKind.OBJECT, Bytes.utf8("\0" + section + "\0"));
  }
}
