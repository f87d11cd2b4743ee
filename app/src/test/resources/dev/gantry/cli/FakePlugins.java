package com.acme;

import dev.gantry.domain.*;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.DeviceInfo;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.ports.*;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.DeviceRuntime;
import dev.gantry.ports.DeviceSession;
import dev.gantry.ports.FileType;
import dev.gantry.ports.FrontEnd;
import dev.gantry.ports.NativeLibrary;
import dev.gantry.ports.RuntimeLibrary;
import dev.gantry.ports.plugin.BackendModule;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Test doubles for vendors' back ends. They are compiled apart, to be in plugins alone. */
public final class FakePlugins {
  static final ImageKind FORMULA = new ImageKind("formula");

  /** The test leaves this class out of the JARs. */
  static class Absent implements Runnable {
    public void run() {}
  }

  public abstract static class AbsentBase extends BackendModule {}

  public static class Acme implements DeviceRuntime {
    public String id() {
      return "acme";
    }

    public List<DeviceInfo> devices() {
      return List.of(new DeviceInfo(id(), getClass().getClassLoader().getName(), null));
    }

    public DeviceSession open(int index) {
      throw new IllegalStateException("no power");
    }
  }

  public static class SecondCpu extends Acme {
    public String id() {
      return "cpu";
    }
  }

  public static class Unlistable extends Acme {
    public String id() {
      return "unlistable";
    }

    public List<DeviceInfo> devices() {
      throw new IllegalStateException("no bus");
    }
  }

  public static class Incomplete extends Acme {
    public Incomplete() {
      new Absent().run();
    }
  }

  /** A language whose program is one expression of {@code i}. */
  public static class Formula implements FrontEnd {
    public String name() {
      return "formula";
    }

    public String version() {
      return "1";
    }

    public boolean supports(Target target) {
      return true;
    }

    public Set<ImageKind> accepts() {
      return Set.of(FORMULA);
    }

    public ImageKind produces() {
      return ImageKind.OPENCL_C;
    }

    public Image compile(Image source, BuildContext context) {
      if (source.content().size() == 0) {
        new Absent().run();
      }
      return source.convertedTo(
          produces(),
          Bytes.utf8(
              "kernel void k(global int *out) { int i = get_global_id(0); out[i] = %s; }"
                  .formatted(source.content().text())));
    }
  }

  public static class Undecided extends Formula {
    public boolean supports(Target target) {
      throw new UnsupportedOperationException("not written yet");
    }
  }

  public static class Good extends BackendModule {
    protected void configure() {
      addDeviceRuntime(Acme.class);
      addDeviceRuntime(Unlistable.class);
      addStep(Formula.class);
      addFileType(new FileType("formula", FORMULA));
    }
  }

  public static class Libraries extends BackendModule {
    protected void configure() {
      addRuntimeLibrary(
          new RuntimeLibrary(
              Source.openCl(
                  """
                  __attribute__((overloadable)) float exp(float x) { return x + 100; }
                  int nowhere(int);
                  int unused(int x) { return nowhere(x); }
                  """),
              _ -> true));
      addRuntimeLibrary(
          new RuntimeLibrary(
              Source.llvmIr(
                  "define spir_func i32 @twice(i32 %x) { %y = mul i32 %x, 2 ret i32 %y }"),
              Target::isHost));
      addNativeLibrary(
          new NativeLibrary("acme", List.of(Path.of(System.getProperty("acme.home")))));
    }
  }

  public static class ThrowsAsItIsMade extends Good {
    public ThrowsAsItIsMade() {
      throw new IllegalStateException("no licence");
    }
  }

  public static class ThrowsAsItConfigures extends BackendModule {
    protected void configure() {
      throw new IllegalStateException("no settings");
    }
  }

  public static class LacksAClass extends BackendModule {
    protected void configure() {
      addDeviceRuntime(Incomplete.class);
    }
  }

  public static class LacksItsBase extends AbsentBase {
    protected void configure() {}
  }

  public static class LacksABinding extends BackendModule {
    protected void configure() {
      addDeviceRuntime(DeviceRuntime.class);
    }
  }

  public static class LacksALibrary extends BackendModule {
    protected void configure() {
      addNativeLibrary(new NativeLibrary("acme-absent", List.of()));
    }
  }

  public static class FromTheFuture extends Good {
    public int spiVersion() {
      return 99;
    }
  }

  public static class TakesAnId extends BackendModule {
    protected void configure() {
      addDeviceRuntime(SecondCpu.class);
    }
  }

  public static class HasABrokenStep extends BackendModule {
    protected void configure() {
      addStep(Undecided.class);
    }
  }
}
