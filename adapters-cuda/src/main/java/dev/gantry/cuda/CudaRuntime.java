package dev.gantry.cuda;

import com.google.inject.Inject;
import dev.gantry.domain.DeviceInfo;
import dev.gantry.domain.GantryException;
import dev.gantry.ports.DeviceRuntime;
import dev.gantry.ports.DeviceSession;
import java.util.List;
import java.util.stream.IntStream;

/** Offers NVIDIA's GPUs as {@code cuda}. It names nothing of the binding, so as not to load it. */
final class CudaRuntime implements DeviceRuntime {
  private final Integration integration;

  @Inject
  CudaRuntime(Integration integration) {
    this.integration = integration;
  }

  @Override
  public String id() {
    return "cuda";
  }

  @Override
  public List<DeviceInfo> devices() {
    try {
      List<Gpu> gpus = gpus();
      return IntStream.range(0, gpus.size())
          .mapToObj(i -> new DeviceInfo(DeviceInfo.idOf(id(), i), gpus.get(i).name(), null))
          .toList();
    } catch (GantryException e) {
      return List.of(new DeviceInfo(id(), "NVIDIA GPU", e.getMessage()));
    }
  }

  @Override
  public DeviceSession open(int index) {
    return CudaSession.open(gpus().get(index), integration);
  }

  private List<Gpu> gpus() {
    Binding binding = Binding.load();
    return Gpu.all(binding, integration);
  }
}
