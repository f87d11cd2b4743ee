package dev.gantry.ports;

/**
 * Commands that a device has prepared as a whole, such as a CUDA graph. Several queues may replay
 * it at once. Its modules and memory are open during a replay, but may be closed before it is.
 */
public interface DeviceRecording extends AutoCloseable {
  @Override
  void close();
}
