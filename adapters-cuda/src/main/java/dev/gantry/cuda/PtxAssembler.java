package dev.gantry.cuda;

import com.google.inject.Inject;
import dev.gantry.domain.Image;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.PostProcessor;
import dev.gantry.ports.ToolRunner;
import java.util.List;

/** Turns exactly one PTX file into a cubin. */
final class PtxAssembler extends CudaStep implements PostProcessor {
  @Inject
  PtxAssembler(ToolRunner tools) {
    super(tools);
  }

  @Override
  public String name() {
    return PTXAS;
  }

  @Override
  public Image process(List<Image> binaries, BuildContext context) {
    return assemble(
        PostProcessor.single(
            binaries, "join them with the CUDA linker first, as 'gantry link' does"),
        List.of(),
        context);
  }
}
