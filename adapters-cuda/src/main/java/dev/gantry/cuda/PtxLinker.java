package dev.gantry.cuda;

import com.google.inject.Inject;
import dev.gantry.domain.Image;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Linker;
import dev.gantry.ports.PostProcessor;
import dev.gantry.ports.ToolRunner;
import java.util.List;

/** Joins PTX files that may call each other into one cubin. */
final class PtxLinker extends CudaStep implements Linker {
  @Inject
  PtxLinker(ToolRunner tools) {
    super(tools);
  }

  @Override
  public String name() {
    return NVLINK;
  }

  @Override
  public Image link(List<Image> inputs, BuildContext context) {
    List<Image> relocatable =
        PostProcessor.atLeastOne(inputs).stream()
            .map(ptx -> assemble(ptx, List.of("-c"), context))
            .toList();
    Image linked = run(NVLINK, List.of(), relocatable, context);
    return linked.withSymbols(linked.kernels(), List.of(), linked.exports());
  }
}
