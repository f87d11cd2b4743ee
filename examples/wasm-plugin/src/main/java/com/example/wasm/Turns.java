package com.example.wasm;

import dev.gantry.domain.GantryException;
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
      throw GantryException.ofInterrupt("the wait for device 'wasm'", e);
    }
    try {
      work.run();
    } finally {
      lock.unlock();
    }
  }
}
