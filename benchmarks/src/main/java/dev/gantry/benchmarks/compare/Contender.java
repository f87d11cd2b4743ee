package dev.gantry.benchmarks.compare;

import dev.gantry.Device;
import dev.gantry.domain.BuildOptions;
import java.util.ArrayList;
import java.util.List;

/** A column of the comparison: a device, and how kernels are built for it. */
record Contender(String name, Role role, Device device, BuildOptions options) {
  /** What a contender's times and results are used for. */
  enum Role {
    /** Gantry's CPU device as it comes. */
    GANTRY,
    /** The same without bounds checks. */
    UNCHECKED,
    /** A device to compare with. */
    PEER,
    /** Gives the right results where there is no peer, and is not timed. */
    REFERENCE
  }

  /** Returns the contenders. The last is the one whose results count as right. */
  static List<Contender> lineUp(Device cpu, boolean unchecked, List<Device> peers) {
    BuildOptions options = BuildOptions.defaults().withTunings(false);
    List<Contender> all = new ArrayList<>();
    all.add(new Contender("Gantry", Role.GANTRY, cpu, options));
    if (unchecked) {
      all.add(new Contender("unchecked", Role.UNCHECKED, cpu, options.withBoundsChecks(false)));
    }
    peers.forEach(peer -> all.add(new Contender(peer.info().id(), Role.PEER, peer, options)));
    if (peers.isEmpty()) {
      all.add(new Contender("scalar", Role.REFERENCE, cpu, options.withVectorWidth(1)));
    }
    return all;
  }

  boolean isTimed() {
    return role != Role.REFERENCE;
  }
}
