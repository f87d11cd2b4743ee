package dev.gantry.llvm.worker;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.codec.Decoder;
import dev.gantry.domain.codec.Encoder;
import dev.gantry.domain.process.ChildProcess;
import dev.gantry.ports.BuildContext;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One worker process, seen from its parent. It serves one task at a time. */
final class Worker {
  private static final int KEPT_ERROR_BYTES = 2000;

  /** A new worker now and then returns whatever LLVM has kept. */
  private static final int MAX_TASKS = 5000;

  private final ChildProcess child;
  private final Process process;
  private final DataOutputStream requests;
  private final DataInputStream replies;
  private final ExecutorService threads;
  private final Future<String> lastWords;
  private int tasks;
  private volatile boolean spent;

  Worker(ExecutorService threads) {
    this.threads = threads;
    var builder = new ProcessBuilder(WorkerCommand.build());
    builder
        .environment()
        .keySet()
        .removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    try {
      child = new ChildProcess(builder);
    } catch (IOException e) {
      throw ErrorCode.TOOL_UNAVAILABLE.error(
          "cannot start the compile worker: " + e.getMessage(), e);
    }
    process = child.process();
    requests = new DataOutputStream(process.getOutputStream());
    replies = new DataInputStream(process.getInputStream());
    lastWords =
        threads.submit(() -> ChildProcess.readStart(process.getErrorStream(), KEPT_ERROR_BYTES));
  }

  /** Whether it can take another task. */
  boolean isFit() {
    return !spent && tasks < MAX_TASKS && process.isAlive();
  }

  /** Runs a task. If it crashes, runs late or is interrupted, the process is gone afterwards. */
  Image run(
      Class<? extends WorkerTask> task,
      List<Image> inputs,
      ImageKind wanted,
      BuildContext context) {
    Encoder request =
        new Encoder()
            .text(task.getName())
            .list(inputs, Encoder::image)
            .text(wanted.name())
            .request(context.request());
    tasks++;
    Duration limit = context.request().options().timeLimit();
    try {
      return threads
          .submit(() -> converse(request, context))
          .get(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof GantryException failure) {
        throw failure.code().error(failure.getMessage(), failure);
      }
      throw crashed(inputs, e);
    } catch (TimeoutException e) {
      child.close();
      throw ErrorCode.BUILD_TIMED_OUT.error(
          "compiling " + Image.names(inputs) + " took over " + limit.toMillis() + " ms", e);
    } catch (InterruptedException e) {
      child.close();
      throw GantryException.ofInterrupt("compiling " + Image.names(inputs), e);
    }
  }

  /** Ends the process. One that records its start-up is given time to write that down. */
  void retire() {
    if (WorkerCommand.isRecording()) {
      try {
        requests.close();
        process.waitFor(Duration.ofMinutes(1));
      } catch (IOException | InterruptedException e) {
        throw new IllegalStateException("the worker's start-up was not recorded", e);
      }
    }
    child.close();
  }

  private Image converse(Encoder request, BuildContext context) throws IOException {
    Message.send(requests, request);
    while (true) {
      Decoder reply = Message.receive(replies);
      switch (Message.valueOf(reply.text())) {
        case WARNING -> context.warn(reply.text());
        case LOG -> context.log(reply.text());
        case TIME -> context.time(reply.text(), Duration.ofNanos(reply.number()));
        case DUMP -> dump(context, reply.text(), reply.text());
        case SPENT -> spent = true;
        case FAILURE -> throw ErrorCode.valueOf(reply.text()).error(reply.text());
        case RESULT -> {
          return reply.image();
        }
      }
    }
  }

  /** A task that fails half-way leaves messages unread, so its worker must not serve another. */
  private void dump(BuildContext context, String stage, String text) {
    try {
      context.dump(stage, () -> text);
    } catch (GantryException e) {
      child.close();
      throw e;
    }
  }

  private GantryException crashed(List<Image> inputs, Exception cause) {
    String words = "";
    try {
      words = ChildProcess.explainCrash(lastWords.get(2, TimeUnit.SECONDS).strip());
    } catch (ExecutionException | TimeoutException e) {
      cause.addSuppressed(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    child.close();
    if (words.contains(UnsatisfiedLinkError.class.getName())) {
      return ErrorCode.TOOL_UNAVAILABLE.error(
          "LLVM does not load on this machine: " + words.lines().findFirst().orElse(""), cause);
    }
    return ErrorCode.COMPILER_CRASHED.error(
        "LLVM cannot compile "
            + Image.names(inputs)
            + ": "
            + (words.isEmpty() ? "it ended with status " + process.exitValue() : words),
        cause);
  }
}
