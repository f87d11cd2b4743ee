package dev.gantry.vulkan;

import dev.gantry.domain.Ability;
import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Fit;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.Target;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.domain.shader.ShaderKernel;
import dev.gantry.domain.shader.ShaderNotes;
import dev.gantry.domain.shader.ShaderVariant;
import dev.gantry.ports.Cache;
import dev.gantry.ports.Command;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceModule;
import dev.gantry.ports.DeviceQueue;
import dev.gantry.ports.DeviceRecording;
import dev.gantry.ports.DeviceSession;
import dev.gantry.ports.Specializer;
import dev.gantry.ports.SymbolResolver;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;

/** An open Vulkan device. */
final class VulkanSession implements DeviceSession {
  /** Set to true, it has device memory copied through staging even where the host can map it. */
  private static final String ALWAYS_STAGE = "gantry.vulkan.staging";

  private final PhysicalDevice physical;
  private final DeviceProperties properties;
  private final LogicalDevice device;
  private final Batches batches;
  private final Transfers transfers;
  private final Shaders shaders;
  private final boolean mapsDeviceMemory;
  private final NavigableMap<Long, Allocation> byAddress =
      new ConcurrentSkipListMap<>(Long::compareUnsigned);

  VulkanSession(PhysicalDevice physical, Cache cache) {
    this.physical = physical;
    properties = physical.describe();
    device = new LogicalDevice(physical);
    batches = new Batches(device);
    transfers = new Transfers(device, batches);
    shaders = new Shaders(device, batches, cache);
    mapsDeviceMemory = physical.hasUnifiedMemory() && !Boolean.getBoolean(ALWAYS_STAGE);
  }

  @Override
  public Target target() {
    return Target.VULKAN;
  }

  @Override
  public Set<ImageKind> loads() {
    return Set.of(ImageKind.SPIRV);
  }

  @Override
  public Fit fit(Target built) {
    return built.equals(Target.VULKAN)
        ? Fit.EXACT
        : ShaderAbi.isFor(built) ? Fit.COMPATIBLE : Fit.NONE;
  }

  @Override
  public DeviceProperties properties() {
    return properties;
  }

  /** Each kernel is a module of its own, so that a program pays only for those that it runs. */
  @Override
  public Optional<Specializer> specializer() {
    return Optional.of(
        (kernel, range, _) ->
            ShaderVariant.suiting(kernel, range, properties.has(Ability.DOUBLES)));
  }

  @Override
  public DeviceMemory allocate(MemoryKind kind, long byteSize) {
    Allocation allocation =
        Allocation.of(device, byteSize, kind != MemoryKind.DEVICE || mapsDeviceMemory);
    try {
      transfers.zero(allocation.whole());
    } catch (RuntimeException e) {
      allocation.close();
      throw e;
    }
    byAddress.put(allocation.address(), allocation);
    return new VulkanMemory(
        allocation.whole().slice(0, byteSize),
        kind != MemoryKind.DEVICE,
        transfers,
        () -> {
          byAddress.remove(allocation.address());
          allocation.close();
        });
  }

  /** An address means nothing outside its logical device, so only this one's memory has any. */
  @Override
  public Optional<DeviceMemory> wrap(long address, long byteSize) {
    Map.Entry<Long, Allocation> below = byAddress.floorEntry(address);
    if (below == null
        || Long.compareUnsigned(address - below.getKey(), below.getValue().byteSize() - byteSize)
            > 0
        || byteSize > below.getValue().byteSize()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "no buffer of this Vulkan device has "
              + byteSize
              + " bytes at 0x"
              + Long.toHexString(address));
    }
    return Optional.of(
        new VulkanMemory(
            new Span(below.getValue(), address - below.getKey(), byteSize),
            false,
            transfers,
            () -> {}));
  }

  @Override
  public DeviceModule load(Image image, SymbolResolver symbols) {
    Optional<List<ShaderKernel>> kernels = ShaderNotes.kernelsOf(image);
    if (kernels.isEmpty()) {
      return new ForeignShader(image, shaders);
    }
    kernels.get().forEach(kernel -> kernel.require(physical.shaderFeatures(), physical.name()));
    return new KernelShader(image, kernels.get(), shaders, this);
  }

  @Override
  public DeviceQueue openQueue() {
    return batches::run;
  }

  @Override
  public Optional<DeviceRecording> record(List<Command> commands) {
    return Optional.of(batches.record(commands));
  }

  @Override
  public void close() {
    try (device;
        batches;
        transfers) {
      byAddress.values().forEach(Allocation::close);
    }
  }
}
