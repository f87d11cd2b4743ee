package dev.gantry.llvm.targets;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.llvm.ir.Llvm;
import dev.gantry.llvm.worker.WorkerTask;
import dev.gantry.ports.BuildContext;
import java.util.List;

/** Lists the names of LLVM's intrinsics, one on each line. */
public final class IntrinsicsTask implements WorkerTask {
  @Override
  public Image run(List<Image> inputs, ImageKind wanted, BuildContext build) {
    return Image.of("intrinsics", wanted, Bytes.utf8(String.join("\n", Llvm.intrinsicNames())));
  }
}
