package dev.gantry.llvm.lld;

import com.google.inject.Inject;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.llvm.toolchain.Fingerprints;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.ObjectLinker;
import java.util.List;
import java.util.Map;

/** Offers lld to other back ends. */
public final class LldForPlugins implements ObjectLinker {
  private final Lld lld;

  @Inject
  LldForPlugins(Lld lld) {
    this.lld = lld;
  }

  @Override
  public String version() {
    return Fingerprints.build();
  }

  @Override
  public Image link(
      List<Image> objects,
      List<String> options,
      Map<String, Bytes> files,
      ImageKind kind,
      BuildContext context) {
    return lld.link(objects, options, List.of(), files, kind, context);
  }
}
