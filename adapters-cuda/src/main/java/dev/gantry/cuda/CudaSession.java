package dev.gantry.cuda;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.Fit;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.Size;
import dev.gantry.domain.Target;
import dev.gantry.ports.Command;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceModule;
import dev.gantry.ports.DeviceQueue;
import dev.gantry.ports.DeviceRecording;
import dev.gantry.ports.DeviceSession;
import dev.gantry.ports.SymbolResolver;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An open GPU. Work that is not given to a queue goes on one stream. */
record CudaSession(
    Gpu gpu,
    DeviceProperties properties,
    Size maxGrid,
    Integration integration,
    CudaStream stream,
    Staging staging)
    implements DeviceSession {
  static DeviceSession open(Gpu gpu, Integration integration) {
    DeviceProperties properties = gpu.properties();
    Size maxGrid = gpu.maxGrid();
    CudaContext context =
        integration.context().isPresent()
            ? CudaContext.borrow(integration.context().getAsLong())
            : CudaContext.primary(gpu);
    try {
      CudaStream stream = CudaStream.open(context, integration);
      return new CudaSession(gpu, properties, maxGrid, integration, stream, new Staging(stream));
    } catch (GantryException e) {
      context.close();
      throw e;
    }
  }

  CudaContext context() {
    return stream.context();
  }

  @Override
  public Target target() {
    return gpu.target();
  }

  @Override
  public Set<ImageKind> loads() {
    return Set.of(ImageKind.PTX, ImageKind.CUBIN, ImageKind.FATBIN);
  }

  @Override
  public Fit fit(Target built) {
    return gpu.fit(built);
  }

  @Override
  public DeviceMemory allocate(MemoryKind kind, long byteSize) {
    DeviceMemory memory = CudaMemory.allocate(this, kind, byteSize);
    try {
      if (byteSize > 0) {
        stream.submit(new Command.Fill(memory, Bytes.copyOf(new byte[1])));
        stream.finish();
      }
      return memory;
    } catch (GantryException e) {
      memory.close();
      throw e;
    }
  }

  @Override
  public Optional<DeviceMemory> wrap(long address, long byteSize) {
    return Optional.of(CudaMemory.borrow(this, address, byteSize));
  }

  @Override
  public DeviceModule load(Image image, SymbolResolver symbols) {
    return CudaCode.load(this, image);
  }

  @Override
  public DeviceQueue openQueue() {
    return new CudaQueue(
        CudaStream.open(context(), integration), gpu.binding().has("cuEventElapsedTime_v2"));
  }

  @Override
  public Optional<DeviceRecording> record(List<Command> commands) {
    return CudaGraph.capture(context(), commands);
  }

  @Override
  public void close() {
    staging.close();
    stream.close();
    context().close();
  }
}
