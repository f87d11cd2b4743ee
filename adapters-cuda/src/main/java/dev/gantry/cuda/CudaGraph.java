package dev.gantry.cuda;

import static org.bytedeco.cuda.global.cudart.CU_STREAM_CAPTURE_MODE_RELAXED;
import static org.bytedeco.cuda.global.cudart.cuGraphDestroy;
import static org.bytedeco.cuda.global.cudart.cuGraphExecDestroy;
import static org.bytedeco.cuda.global.cudart.cuGraphInstantiate;
import static org.bytedeco.cuda.global.cudart.cuGraphLaunch;
import static org.bytedeco.cuda.global.cudart.cuStreamBeginCapture;
import static org.bytedeco.cuda.global.cudart.cuStreamEndCapture;

import dev.gantry.domain.GantryException;
import dev.gantry.ports.Command;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceRecording;
import java.util.List;
import java.util.Optional;
import org.bytedeco.cuda.cudart.CUgraphExec_st;
import org.bytedeco.cuda.cudart.CUgraph_st;

/** Commands that were captured from a stream, and that the driver replays with one call. */
final class CudaGraph implements DeviceRecording {
  private final CudaContext context;
  private final CUgraphExec_st handle;

  private CudaGraph(CudaContext context, CUgraphExec_st handle) {
    this.context = context;
    this.handle = handle;
  }

  /**
   * Returns nothing if the driver makes no graph, as when another thread has waited for the whole
   * device meanwhile. The commands can still be given to a queue.
   */
  static Optional<DeviceRecording> capture(CudaContext context, List<Command> commands) {
    if (commands.stream().anyMatch(CudaGraph::mayRunAtOnce)) {
      return Optional.empty();
    }
    var graph = new CUgraph_st();
    try (CudaStream stream = CudaStream.forCapture(context)) {
      // The relaxed mode lets a virtual thread end the capture on another thread.
      context.run(
          "record", () -> cuStreamBeginCapture(stream.handle(), CU_STREAM_CAPTURE_MODE_RELAXED));
      try {
        commands.forEach(stream::submit);
      } finally {
        context.run("record", () -> cuStreamEndCapture(stream.handle(), graph));
      }
      var executable = new CUgraphExec_st();
      context.run("record", () -> cuGraphInstantiate(executable, graph, 0));
      return Optional.of(new CudaGraph(context, executable));
    } catch (GantryException e) {
      System.getLogger(CudaGraph.class.getName())
          .log(System.Logger.Level.DEBUG, "no graph was made", e);
      return Optional.empty();
    } finally {
      if (!graph.isNull()) {
        context.call(() -> cuGraphDestroy(graph));
      }
    }
  }

  /** The driver's graphs are not safe to use from several threads at once. */
  synchronized void submitTo(CudaStream stream) {
    context.run("replay a recording", () -> cuGraphLaunch(handle, stream.handle()));
  }

  @Override
  public void close() {
    context.call(() -> cuGraphExecDestroy(handle));
  }

  /** The driver documents a copy within the host's memory as synchronous. */
  private static boolean mayRunAtOnce(Command command) {
    return command instanceof Command.Copy(DeviceMemory source, DeviceMemory destination)
        && source.hostView().isPresent()
        && destination.hostView().isPresent();
  }
}
