package dev.gantry;

final class CpuContractTest extends OnDeviceContract {
  CpuContractTest() {
    super("cpu");
  }
}
