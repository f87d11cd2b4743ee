package dev.gantry;

final class OpenClContractTest extends OnDeviceContract {
  OpenClContractTest() {
    super("opencl");
  }
}
