package dev.gantry.llvm.targets;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.llvm.ir.Llvm;
import dev.gantry.llvm.worker.WorkerTask;
import dev.gantry.ports.BuildContext;
import java.util.List;

/** Reports this machine's triple, processor and features as the target of an empty image. */
public final class HostTask implements WorkerTask {
  /** Completes the host target. The features that it names are applied over this machine's. */
  public static Target onThisMachine(Target host) {
    return new Target(
        Llvm.hostTriple(),
        Llvm.hostCpu(),
        Llvm.hostFeatures() + (host.features().isEmpty() ? "" : "," + host.features()));
  }

  @Override
  public Image run(List<Image> inputs, ImageKind wanted, BuildContext build) {
    return Image.of("host", wanted, Bytes.EMPTY).withTarget(onThisMachine(Target.HOST));
  }
}
