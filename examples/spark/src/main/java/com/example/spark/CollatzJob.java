package com.example.spark;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Source;
import java.io.IOException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.CollectionAccumulator;

/** Counts the Collatz steps of each number from 1 on. It is the main class for spark-submit. */
public final class CollatzJob {
  private CollatzJob() {}

  public static void main(String[] arguments) throws IOException {
    try (SparkSession spark = SparkSession.builder().appName("collatz").getOrCreate()) {
      steps(spark, 10_000_000, spark.sparkContext().collectionAccumulator("builders"))
          .describe()
          .show();
    }
  }

  static Dataset<Double> steps(
      SparkSession spark, long count, CollectionAccumulator<Long> builders) {
    Source source =
        Source.of("collatz.cl", Bytes.resource(CollatzJob.class, "collatz.cl").orElseThrow());
    return spark
        .range(1, count + 1, 1, 8)
        .as(Encoders.DOUBLE())
        .mapPartitions(new KernelMapper(source, builders), Encoders.DOUBLE());
  }
}
