package dev.gantry.standin.cuda;

import dev.gantry.OnDeviceContract;
import dev.gantry.standin.AroundClass;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The CUDA device keeps the contract, and the driver's rules, on the stand-in. */
final class StandInCudaContractTest extends OnDeviceContract {
  @RegisterExtension static final AroundClass DRIVER = new AroundClass(StandInDriver::plugIn);

  StandInCudaContractTest() {
    super("cuda");
  }
}
