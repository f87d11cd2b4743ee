package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Bundle;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

final class SerializationTest extends OnCpu {
  @Test
  void whatDescribesALaunchTravelsToAnotherJvm() throws Exception {
    Bundle bundle =
        Bundle.read(compiler().bundle(List.of(Target.PORTABLE), DEFAULTS, saxpy()).toSource());
    List<Object> sent =
        List.of(
            saxpy(),
            bundle,
            DEFAULTS.withDefine("N", "4"),
            Range.of(8, 2).withLocal(4, 1),
            Target.HOST);
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(sent);
    }

    var received =
        (List<?>) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();

    assertThat(received).isEqualTo(sent);
    assertRunsSaxpy((Source) received.get(0));
    assertRunsSaxpy(((Bundle) received.get(1)).toSource("saxpy.bundle"));
  }
}
