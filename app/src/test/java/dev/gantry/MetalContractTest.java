package dev.gantry;

/** Runs on a Mac. */
final class MetalContractTest extends OnDeviceContract {
  MetalContractTest() {
    super("metal");
  }
}
