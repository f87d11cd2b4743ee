package com.example.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.CollectionAccumulator;
import org.junit.jupiter.api.Test;

final class CollatzJobTest {
  /** Each of the eight partitions has more than one batch. */
  private static final int COUNT = 600_000;

  @Test
  void twoExecutorProcessesEachBuildTheKernelOnce() throws IOException {
    // The executors take their jars from this test's class path, but the folder must be there.
    Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
    try (SparkSession spark =
        SparkSession.builder()
            .master("local-cluster[2,1,1024]")
            .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
            .config("spark.executorEnv.JAVA_HOME", System.getProperty("java.home"))
            .config("spark.cores.max", 2)
            .config("spark.scheduler.minRegisteredResourcesRatio", 1)
            .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "5min")
            .config("spark.master.rest.enabled", false)
            .config("spark.ui.enabled", false)
            .getOrCreate()) {
      CollectionAccumulator<Long> builders = spark.sparkContext().collectionAccumulator();

      List<Double> steps = CollatzJob.steps(spark, COUNT, builders).collectAsList();

      assertThat(steps)
          .isEqualTo(LongStream.rangeClosed(1, COUNT).mapToObj(CollatzJobTest::stepsOf).toList());
      assertThat(builders.value())
          .hasSize(2)
          .doesNotHaveDuplicates()
          .doesNotContain(ProcessHandle.current().pid());
    }
  }

  private static double stepsOf(long start) {
    return LongStream.iterate(start, n -> n > 1, n -> n % 2 == 0 ? n / 2 : 3 * n + 1).count();
  }
}
