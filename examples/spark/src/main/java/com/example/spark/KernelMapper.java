package com.example.spark;

import dev.gantry.Buffer;
import dev.gantry.Kernel;
import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.DoubleStream;
import java.util.stream.Gatherers;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.util.CollectionAccumulator;

/**
 * Maps a partition through a kernel that changes a {@code global double*} in place.
 *
 * @param builders collects the process id of an executor each time that it builds the kernel
 */
public record KernelMapper(Source source, CollectionAccumulator<Long> builders)
    implements MapPartitionsFunction<Double, Double> {
  /** A partition may not fit in memory, and a launch for each row would be all overhead. */
  private static final int BATCH = 1 << 16;

  @Override
  public Iterator<Double> call(Iterator<Double> rows) {
    Kernel kernel = ExecutorKernels.of(source, () -> builders.add(ProcessHandle.current().pid()));
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(rows, Spliterator.ORDERED), false)
        .gather(Gatherers.windowFixed(BATCH))
        .flatMapToDouble(batch -> DoubleStream.of(run(kernel, batch)))
        .iterator();
  }

  private static double[] run(Kernel kernel, List<Double> batch) {
    double[] values = batch.stream().mapToDouble(Double::doubleValue).toArray();
    try (Buffer buffer = ExecutorKernels.DEVICE.copyOf(values)) {
      kernel.run(Range.of(values.length), buffer);
      return buffer.toDoubleArray();
    }
  }
}
