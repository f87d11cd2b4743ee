package dev.gantry.llvm.worker;

import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.codec.Decoder;
import dev.gantry.domain.codec.Encoder;
import dev.gantry.llvm.ir.Llvm;
import dev.gantry.ports.BuildContext;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Supplier;

/** The worker process: reads tasks from standard input until that closes or its parent ends. */
public final class WorkerMain {
  /** LLVM recurses over expressions and control flow. */
  private static final long STACK_SIZE = 256L << 20;

  private final DataInputStream in = new DataInputStream(System.in);
  private final DataOutputStream out =
      new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));

  private WorkerMain() {}

  /** Takes the paths of LLVM's libraries. */
  public static void main(String[] libraries) {
    Thread.ofPlatform()
        .stackSize(STACK_SIZE)
        .start(
            () -> {
              Llvm.load(Arrays.stream(libraries).map(Path::of).toList());
              new WorkerMain().serve();
            });
    var _ =
        ProcessHandle.current()
            .parent()
            .map(parent -> parent.onExit().thenRun(() -> Runtime.getRuntime().halt(0)));
  }

  private void serve() {
    try {
      while (true) {
        Encoder outcome = perform(Message.receive(in));
        if (Llvm.isSpent()) {
          Message.send(out, Message.SPENT.start());
        }
        Message.send(out, outcome);
      }
    } catch (IOException | UncheckedIOException parentIsGone) {
      System.exit(0);
    }
  }

  private Encoder perform(Decoder request) {
    try {
      WorkerTask task =
          Class.forName(request.text()).asSubclass(WorkerTask.class).getConstructor().newInstance();
      return Message.RESULT
          .start()
          .image(
              task.run(
                  request.list(Decoder::image),
                  new ImageKind(request.text()),
                  new Relay(request.request())));
    } catch (GantryException e) {
      return Message.FAILURE.start().text(e.code().name()).text(e.getMessage());
    } catch (ReflectiveOperationException | RuntimeException e) {
      var trace = new StringWriter();
      e.printStackTrace(new PrintWriter(trace));
      return Message.FAILURE
          .start()
          .text(ErrorCode.INTERNAL.name())
          .text("in the compile worker: " + trace);
    }
  }

  /** Passes a task's reports to the parent. */
  private final class Relay implements BuildContext {
    private final BuildRequest request;

    Relay(BuildRequest request) {
      this.request = request;
    }

    @Override
    public BuildRequest request() {
      return request;
    }

    @Override
    public void warn(String message) {
      send(Message.WARNING.start().text(message));
    }

    @Override
    public void log(String line) {
      send(Message.LOG.start().text(line));
    }

    @Override
    public void time(String stage, Duration elapsed) {
      send(Message.TIME.start().text(stage).number(elapsed.toNanos()));
    }

    @Override
    public void dump(String stage, Supplier<String> text) {
      if (request.options().dumpDirectory().isPresent()) {
        send(Message.DUMP.start().text(stage).text(text.get()));
      }
    }

    private void send(Encoder message) {
      try {
        Message.send(out, message);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
