package dev.gantry;

import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.Key;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Binaries;
import dev.gantry.pipeline.BuildRecorder;
import dev.gantry.pipeline.Pipeline;
import dev.gantry.ports.DeviceRuntime;
import dev.gantry.ports.contract.DeviceRuntimeContract;
import dev.gantry.ports.plugin.BackendModule;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;

/** Runs the contract suite on one of the runtimes on the class path. */
public abstract class OnDeviceContract extends DeviceRuntimeContract {
  private final String id;
  private final Injector injector;

  protected OnDeviceContract(String id, com.google.inject.Module... more) {
    this.id = id;
    List<com.google.inject.Module> modules = new ArrayList<>(List.of(more));
    modules.add(new GantryModule());
    ServiceLoader.load(BackendModule.class).forEach(modules::add);
    injector = Guice.createInjector(modules);
  }

  @Override
  protected final DeviceRuntime runtime() {
    DeviceRuntime runtime =
        injector.getInstance(new Key<Set<DeviceRuntime>>() {}).stream()
            .filter(each -> each.id().equals(id))
            .findFirst()
            .orElseThrow();
    Devices.require(runtime.devices().getFirst());
    return runtime;
  }

  @Override
  protected final Image build(Source source, Target target, Set<ImageKind> kinds) {
    return injector
        .getInstance(Pipeline.class)
        .build(
            List.of(Binaries.toImage(source)),
            kinds,
            new BuildRequest(target, BuildOptions.defaults(), null),
            new BuildRecorder());
  }

  @AfterAll
  final void closeGantry() {
    injector.getInstance(Gantry.class).close();
  }
}
