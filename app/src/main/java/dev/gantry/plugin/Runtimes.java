package dev.gantry.plugin;

import static java.util.stream.Collectors.joining;

import com.google.inject.Inject;
import dev.gantry.domain.DeviceInfo;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.ports.DeviceRuntime;
import dev.gantry.ports.DeviceSession;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The device runtimes of all back ends, by id. One that throws counts as unavailable. */
public final class Runtimes {
  /** A device that has been opened. */
  public record Opened(DeviceInfo info, DeviceSession session) {}

  private final Map<String, DeviceRuntime> byId =
      new TreeMap<>(
          Comparator.comparing((String id) -> !id.equals("cpu"))
              .thenComparing(Comparator.naturalOrder()));
  private final Plugins plugins;

  @Inject
  Runtimes(Set<DeviceRuntime> runtimes, Plugins plugins) {
    this.plugins = plugins;
    for (DeviceRuntime runtime : runtimes) {
      String id = runtime.id();
      if (id.isBlank() || id.contains(":")) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "'" + id + "' is not a device id, which is a word with no colon");
      }
      DeviceRuntime earlier = byId.putIfAbsent(id, runtime);
      if (earlier != null) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            runtime.getClass().getName()
                + " claims the device id '"
                + id
                + "', which is taken by "
                + earlier.getClass().getName());
      }
    }
  }

  /** Lists the CPU, the other devices by id, and then every back end that could not be loaded. */
  public List<DeviceInfo> devices() {
    return Stream.concat(
            byId.entrySet().stream()
                .flatMap(runtime -> devicesOf(runtime.getKey(), runtime.getValue()).stream()),
            plugins.rejected().stream())
        .toList();
  }

  /** Opens the device that a user's id names, which has been split into its two parts. */
  public Opened open(String id, String family, int index) {
    DeviceRuntime runtime = byId.get(family);
    if (runtime == null) {
      throw unavailable(id, whyNoneOffersIt());
    }
    List<DeviceInfo> devices = devicesOf(family, runtime);
    if (index >= devices.size()) {
      throw unavailable(
          id,
          "the devices of that kind are "
              + devices.stream().map(DeviceInfo::id).collect(joining(", ")));
    }
    DeviceInfo info = devices.get(index);
    if (info.reason() != null) {
      throw unavailable(id, info.reason());
    }
    try {
      return new Opened(info, runtime.open(index));
    } catch (GantryException e) {
      throw e;
    } catch (RuntimeException | LinkageError e) {
      GantryException failure =
          unavailable(id, runtime.getClass().getName() + " cannot open it: " + Faults.describe(e));
      failure.addSuppressed(e);
      throw failure;
    }
  }

  private static List<DeviceInfo> devicesOf(String id, DeviceRuntime runtime) {
    try {
      return List.copyOf(runtime.devices());
    } catch (RuntimeException | LinkageError | AssertionError e) {
      return List.of(new DeviceInfo(id, runtime.getClass().getName(), Faults.describe(e)));
    }
  }

  private String whyNoneOffersIt() {
    return "no installed back end offers it; "
        + (byId.isEmpty()
            ? "add one, such as gantry-adapters-llvm for the CPU"
            : "those installed are " + String.join(", ", byId.keySet()))
        + plugins.rejected().stream()
            .map(backend -> "\n" + Plugins.explain(backend))
            .collect(joining());
  }

  private static GantryException unavailable(String id, String reason) {
    return ErrorCode.DEVICE_UNAVAILABLE.error("device '" + id + "' is not available: " + reason);
  }
}
