package dev.gantry.vulkan;

import dev.gantry.domain.Ability;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.Target;
import dev.gantry.domain.codec.Decoder;
import dev.gantry.domain.codec.Encoder;
import dev.gantry.ports.Argument;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceModule;
import dev.gantry.ports.DeviceSession;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;

/** How a driver rounds, which Vulkan leaves open. It is found by trying, once for each driver. */
record Arithmetic(boolean fusedFma, boolean exactDivision) {
  /** What is safe to assume of any driver. */
  static final Arithmetic UNKNOWN = new Arithmetic(false, false);

  private static final int SAMPLES = 1024;
  private static final int COLUMNS = 3;
  private static final Map<String, Arithmetic> KNOWN = new ConcurrentHashMap<>();

  static Arithmetic of(Shaders shaders, DeviceSession session) {
    return KNOWN.computeIfAbsent(
        shaders.keyFor("arithmetic"),
        key -> {
          Optional<Bytes> stored = shaders.cache().get(key);
          if (stored.isPresent()) {
            var decoder = new Decoder(stored.get());
            return new Arithmetic(decoder.flag(), decoder.flag());
          }
          Arithmetic found = probe(session);
          shaders
              .cache()
              .put(key, new Encoder().flag(found.fusedFma).flag(found.exactDivision).toBytes());
          return found;
        });
  }

  /** Each row has three operands, which the shader replaces by their fma, a quotient and a root. */
  private static Arithmetic probe(DeviceSession session) {
    var random = new SplittableRandom(1);
    float[] floats = new float[SAMPLES * COLUMNS];
    double[] doubles = new double[floats.length];
    for (int i = 0; i < floats.length; i++) {
      doubles[i] = random.nextDouble(0.5, 2);
      floats[i] = (float) doubles[i];
    }
    floats[0] = floats[1] = Float.MAX_VALUE;
    doubles[0] = doubles[1] = Double.MAX_VALUE;
    boolean hasDoubles = session.properties().has(Ability.DOUBLES);
    float[] singles =
        run(session, "float", MemorySegment.ofArray(floats)).toArray(ValueLayout.JAVA_FLOAT);
    double[] wides =
        hasDoubles
            ? run(session, "double", MemorySegment.ofArray(doubles))
                .toArray(ValueLayout.JAVA_DOUBLE)
            : doubles;
    boolean fused = true;
    boolean exact = true;
    for (int i = 0; i < floats.length; i += COLUMNS) {
      fused &= singles[i] == Math.fma(floats[i], floats[i + 1], -floats[i + 2]);
      exact &=
          singles[i + 1] == floats[i] / floats[i + 1]
              && singles[i + 2] == (float) Math.sqrt(floats[i]);
      if (hasDoubles) {
        fused &= wides[i] == Math.fma(doubles[i], doubles[i + 1], -doubles[i + 2]);
        exact &=
            wides[i + 1] == doubles[i] / doubles[i + 1] && wides[i + 2] == Math.sqrt(doubles[i]);
      }
    }
    return new Arithmetic(fused, exact);
  }

  private static MemorySegment run(DeviceSession session, String type, MemorySegment rows) {
    Image source =
        Image.of(
            "probe.comp",
            ImageKind.COMPUTE_SHADER,
            Bytes.resource(Arithmetic.class, "probe.comp").orElseThrow());
    var request =
        new BuildRequest(Target.VULKAN, BuildOptions.defaults().withDefine("real", type), null);
    try (DeviceModule probe =
            session.load(
                new ShaderCompiler().compile(source, BuildContext.silent(request)),
                _ -> Optional.empty());
        DeviceMemory memory = session.allocate(MemoryKind.DEVICE, rows.byteSize())) {
      memory.write(0, rows);
      probe
          .prepare(
              probe.kernels().orElseThrow().getFirst(),
              Range.of(SAMPLES),
              List.of(new Argument.Memory(memory)))
          .run();
      MemorySegment results = Arena.ofAuto().allocate(rows.byteSize(), Long.BYTES);
      memory.read(0, results);
      return results;
    }
  }
}
