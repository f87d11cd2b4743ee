package dev.gantry;

/** Runs where there is an NVIDIA GPU. */
final class CudaContractTest extends OnDeviceContract {
  CudaContractTest() {
    super("cuda");
  }
}
