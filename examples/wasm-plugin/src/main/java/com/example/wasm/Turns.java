package com.example.wasm;

import dev.gantry.domain.ErrorCode;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Lets one launch or copy at a time use the device. A launch copies its buffers in and out whole,
 * so it would undo a write that ran beside it.
 */
final class Turns {
  private final Lock lock = new ReentrantLock();

  void take(Runnable work) {
    try {
      if (!lock.tryLock()) {
        lock.lockInterruptibly();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ErrorCode.CANCELLED.error("the wait for device 'wasm' was interrupted", e);
    }
    try {
      work.run();
    } finally {
      lock.unlock();
    }
  }
}
