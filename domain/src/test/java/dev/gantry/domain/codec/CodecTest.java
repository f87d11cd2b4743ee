package dev.gantry.domain.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.DataType;
import dev.gantry.domain.Export;
import dev.gantry.domain.FunctionType;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.NativeType;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Size;
import dev.gantry.domain.Target;
import dev.gantry.domain.Variant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class CodecTest {
  @Test
  void anImageAndARequestComeBackEqual() {
    List<Parameter> parameters =
        List.of(
            new Parameter(0, "é", Parameter.Kind.VALUE, new DataType.Vector(ScalarType.HALF, 3)),
            new Parameter(1, "b", Parameter.Kind.LOCAL_MEMORY, new DataType.Struct("Pair", 12)),
            new Parameter(2, "", Parameter.Kind.GLOBAL_BUFFER, ScalarType.ULONG));
    var image =
        new Image(
            "k.cl",
            "folder",
            ImageKind.OBJECT,
            Bytes.utf8("code"),
            Target.HOST,
            List.of(new KernelSignature("k", parameters, new Size(1, 2, 3), true, false)),
            List.of(new Image.Import("_Z1fi", "f", "k.cl")),
            List.of(
                new Export("v", false, null),
                new Export(
                    "f",
                    true,
                    new FunctionType(
                        NativeType.BOOL, List.of(NativeType.POINTER), List.of("p"), true))));
    var request =
        new BuildRequest(
            new Target("a", "b", "c"),
            BuildOptions.defaults().withDefine("N", "1"),
            new Variant("k", Map.of("fact", -1L)));

    var in = new Decoder(new Encoder().image(image).request(request).toBytes());
    assertThat(in.image()).isEqualTo(image);
    assertThat(in.request()).isEqualTo(request);
  }
}
