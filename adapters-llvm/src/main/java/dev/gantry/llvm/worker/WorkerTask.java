package dev.gantry.llvm.worker;

import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.ports.BuildContext;
import java.util.List;

/** Work for the worker process. It is created there by its public constructor. */
public interface WorkerTask {
  Image run(List<Image> inputs, ImageKind wanted, BuildContext context);
}
