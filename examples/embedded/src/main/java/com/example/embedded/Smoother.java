package com.example.embedded;

import com.google.inject.Inject;
import com.google.inject.Singleton;
import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.Gantry;
import dev.gantry.Kernel;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;

/** A service that builds its kernel once, and runs it from any thread. */
@Singleton
final class Smoother {
  private final Device device;
  private final Kernel smooth;

  @Inject
  Smoother(Gantry gantry) {
    device = gantry.device("cpu");
    Bytes code = Bytes.resource(Smoother.class, "smooth.cl").orElseThrow();
    smooth = device.build(Source.of("smooth.cl", code)).kernel();
  }

  float[] smooth(float... samples) {
    try (Buffer in = device.copyOf(samples);
        Buffer out = device.allocate(ScalarType.FLOAT, samples.length)) {
      smooth.run(Range.of(samples.length), in, out);
      return out.toFloatArray();
    }
  }
}
