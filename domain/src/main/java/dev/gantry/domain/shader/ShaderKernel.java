package dev.gantry.domain.shader;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.SourceLocation;
import dev.gantry.domain.binary.Alignment;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a device must know to run one kernel of a shader, beyond its signature.
 *
 * @param index the value of {@link ShaderAbi.Constant#KERNEL} that picks it
 * @param localBytes the size of the local arrays that it declares
 * @param needs the features that it uses, each with a line that does
 * @param sites the places where it can fail, as a {@link ShaderStatus} numbers them
 * @param objects the buffers and arrays that it checks its accesses against, likewise
 */
public record ShaderKernel(
    String name,
    int index,
    long localBytes,
    List<ShaderAbi.Field> fields,
    ConstantData constants,
    Map<ShaderAbi.Feature, SourceLocation> needs,
    List<Site> sites,
    List<MemoryObject> objects) {
  /** What a work-item was doing when it failed. */
  public enum Action {
    READ,
    WRITE,
    TRAP,
    /** Running a loop that the driver cut short. */
    LOOP
  }

  /**
   * A place where a kernel can fail.
   *
   * @param reason why a trap is there, or else empty
   */
  public record Site(Action action, SourceLocation location, String reason) {
    public Site(Action action, SourceLocation location) {
      this(action, location, "");
    }
  }

  /** A buffer or an array, as a message describes it. */
  public record MemoryObject(String description, long elementSize) {}

  public ShaderKernel {
    fields = List.copyOf(fields);
    needs = Collections.unmodifiableMap(new TreeMap<>(needs));
    sites = List.copyOf(sites);
    objects = List.copyOf(objects);
  }

  public boolean reads(ShaderAbi.Fact fact) {
    return fields.stream().anyMatch(field -> field.fact() == fact);
  }

  /** Returns the size of the part of the block that push constants have no room for. */
  public int overflowBytes() {
    int end = fields.stream().mapToInt(field -> field.offset() + field.size()).max().orElse(0);
    return Math.max(Alignment.roundUp(end, Long.BYTES) - ShaderAbi.DIRECT_BYTES, 0);
  }

  /** Refuses this kernel, by feature and line, unless a device has all that it needs. */
  public void require(Set<ShaderAbi.Feature> available, String device) {
    needs.forEach(
        (feature, location) -> {
          if (!available.contains(feature)) {
            throw ErrorCode.UNSUPPORTED.error(
                location.prefix()
                    + "kernel '"
                    + name
                    + "' uses "
                    + feature.description()
                    + ", which "
                    + device
                    + " does not have");
          }
        });
  }
}
