package dev.gantry.ports;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import java.util.List;
import java.util.Map;

/** The lld that Gantry brings, for a back end's {@link PostProcessor} to inject and run. */
public interface ObjectLinker {
  /** The name under which lld is to write its result, as in {@code -o linked}. */
  String OUTPUT = "linked";

  /** Returns text for {@link Step#version}. */
  String version();

  /**
   * Links objects into one image that has all their kernels. Errors name the files that the objects
   * came from.
   *
   * @param options what comes before the objects on lld's command line, from {@code -flavor} on
   * @param files further files for lld to read, such as scripts, by name
   */
  Image link(
      List<Image> objects,
      List<String> options,
      Map<String, Bytes> files,
      ImageKind kind,
      BuildContext context);
}
