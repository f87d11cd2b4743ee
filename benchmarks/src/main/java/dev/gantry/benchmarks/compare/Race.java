package dev.gantry.benchmarks.compare;

import static java.util.Objects.requireNonNull;

import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.Launch;
import dev.gantry.Program;
import dev.gantry.domain.GantryException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs the kernels of a set on every contender, with the same inputs. */
final class Race {
  /** A launch that has run once, and the output that it gave. */
  private record FirstRun(Launch launch, MemorySegment output) {}

  private final KernelSet set;
  private final List<Contender> contenders;
  private final long mostItems;
  private final Map<Contender, Program> programs = new ConcurrentHashMap<>();

  Race(KernelSet set, List<Contender> contenders, long mostItems) {
    this.set = set;
    this.contenders = contenders;
    this.mostItems = mostItems;
  }

  /** The contenders compile and run for the first time at once, and are then timed in turn. */
  Result run(Job job) {
    List<Buffer> buffers = new CopyOnWriteArrayList<>();
    try (Arena arena = Arena.ofShared()) {
      var random = new SplittableRandom(job.kernel().hashCode());
      Map<String, Object> inputs = new LinkedHashMap<>();
      job.args().forEach((name, input) -> inputs.put(name, input.draw(random, arena)));

      List<CompletableFuture<FirstRun>> runs = new ArrayList<>();
      try (ExecutorService threads = Executors.newCachedThreadPool()) {
        for (Contender contender : contenders) {
          runs.add(
              CompletableFuture.supplyAsync(
                  () -> runOnce(contender, job, inputs, buffers, arena), threads));
        }
      }
      Map<Contender, Outcome> outcomes = new LinkedHashMap<>();
      for (int i = 0; i < contenders.size(); i++) {
        if (contenders.get(i).isTimed()) {
          outcomes.put(contenders.get(i), checkAndTime(job, runs.get(i), runs.getLast()));
        }
      }
      return new Result(set.name(), job.kernel(), outcomes);
    } finally {
      buffers.forEach(Buffer::close);
    }
  }

  private FirstRun runOnce(
      Contender contender, Job job, Map<String, Object> inputs, List<Buffer> buffers, Arena arena) {
    Device device = contender.device();
    Program program = programs.get(contender);
    if (program == null) {
      program = device.build(contender.options(), set.source());
      programs.put(contender, program);
    }
    Map<String, Object> arguments = new LinkedHashMap<>(inputs);
    inputs.forEach(
        (name, input) -> {
          if (input instanceof MemorySegment content) {
            Buffer buffer = device.copyOf(content);
            buffers.add(buffer);
            arguments.put(name, buffer);
          }
        });
    Launch launch =
        program.kernel(job.kernel()).bind(job.range(mostItems), arguments.values().toArray());
    launch.run();
    var written = (Buffer) requireNonNull(arguments.get(job.output()));
    MemorySegment output = arena.allocate(written.byteSize(), Long.BYTES);
    written.read(0, output);
    return new FirstRun(launch, output);
  }

  private Outcome checkAndTime(
      Job job, CompletableFuture<FirstRun> run, CompletableFuture<FirstRun> reference) {
    try {
      FirstRun first = run.join();
      String referee = contenders.getLast().name();
      if (reference.isCompletedExceptionally()) {
        return new Outcome.Failed("not checked, since " + referee + " failed");
      }
      double share =
          requireNonNull(job.args().get(job.output()))
              .type()
              .shareThatDiffers(first.output(), reference.join().output());
      return share > job.mayDiffer()
          ? new Outcome.Failed(
              Markdown.number(100 * share) + "% of the result differs from that of " + referee)
          : new Outcome.Timed(Stopwatch.medianMillis(first.launch()::run));
    } catch (CompletionException e) {
      return failed(e.getCause() instanceof GantryException known ? known : e);
    } catch (GantryException e) {
      return failed(e);
    }
  }

  private static Outcome failed(RuntimeException failure) {
    return new Outcome.Failed(String.valueOf(failure.getMessage()).lines().findFirst().orElse(""));
  }
}
