package dev.gantry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Supplied;
import dev.gantry.domain.print.PrintBuffer;
import dev.gantry.domain.print.PrintRecords;
import dev.gantry.ports.DeviceMemory;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Prints what a program's kernels leave in its {@link PrintBuffer}. There is one buffer, so the
 * launches that print take turns.
 */
final class Printer implements AutoCloseable {
  private static final int CAPACITY_BYTES = 64 << 20;
  private static final int CAPACITY = CAPACITY_BYTES / Integer.BYTES - PrintBuffer.RECORDS;
  private static final int CHUNK_BYTES = 1 << 16;

  private final Device device;
  private final ReentrantLock turn = new ReentrantLock();
  private volatile Consumer<String> output = Printer::toStandardOutput;
  private @Nullable Buffer buffer;

  Printer(Device device) {
    this.device = device;
  }

  void sendTo(Consumer<String> output) {
    this.output = requireNonNull(output);
  }

  synchronized Buffer buffer() {
    if (buffer == null) {
      Buffer fresh = device.allocateBytes(CAPACITY_BYTES);
      fresh.write(offsetOf(PrintBuffer.CAPACITY), MemorySegment.ofArray(new int[] {CAPACITY}));
      buffer = fresh;
    }
    return buffer;
  }

  /** Runs a launch that holds the buffer, and prints its output even if it fails. */
  void run(KernelSignature kernel, Runnable launch) {
    try {
      turn.lockInterruptibly();
    } catch (InterruptedException e) {
      throw GantryException.ofInterrupt("kernel '" + kernel.name() + "'", e);
    }
    boolean whole;
    try {
      launch.run();
    } finally {
      try {
        whole = drain(kernel.output().orElseThrow());
      } finally {
        turn.unlock();
      }
    }
    if (!whole) {
      throw ErrorCode.KERNEL_FAILED.error(
          "kernel '"
              + kernel.name()
              + "' ran to its end, but its calls to printf needed more than the "
              + (CAPACITY_BYTES >> 20)
              + " MiB that a launch has, and the last are lost; print from fewer work-items");
    }
  }

  @Override
  public synchronized void close() {
    if (buffer != null) {
      buffer.close();
    }
  }

  /** Leaves the buffer empty, and returns whether every call had room. */
  private boolean drain(Supplied.Output known) {
    DeviceMemory memory = buffer().memory();
    int[] used = new int[1];
    memory.read(offsetOf(PrintBuffer.USED), MemorySegment.ofArray(used));
    long wanted = Integer.toUnsignedLong(used[0]);
    if (wanted == 0) {
      return true;
    }
    int[] records = new int[(int) Math.min(wanted, CAPACITY)];
    memory.read(offsetOf(PrintBuffer.RECORDS), MemorySegment.ofArray(records));
    int[] cleared = new int[PrintBuffer.RECORDS + records.length];
    cleared[PrintBuffer.CAPACITY] = CAPACITY;
    memory.write(0, MemorySegment.ofArray(cleared));

    var pending = new ByteArrayOutputStream();
    PrintRecords.print(
        records,
        known.texts(),
        bytes -> {
          pending.writeBytes(bytes);
          // A character may be printed a byte at a time, but never ends in an ASCII one.
          if (pending.size() >= CHUNK_BYTES && bytes.length > 0 && bytes[bytes.length - 1] >= 0) {
            flush(pending);
          }
        });
    flush(pending);
    return wanted <= CAPACITY;
  }

  private void flush(ByteArrayOutputStream pending) {
    if (pending.size() > 0) {
      output.accept(pending.toString(UTF_8));
      pending.reset();
    }
  }

  private static long offsetOf(int word) {
    return (long) word * Integer.BYTES;
  }

  private static void toStandardOutput(String text) {
    System.out.print(text);
    System.out.flush();
  }
}
