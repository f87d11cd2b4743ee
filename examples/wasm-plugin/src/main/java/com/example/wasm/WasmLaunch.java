package com.example.wasm;

import static java.util.Objects.requireNonNullElseGet;

import com.dylibso.chicory.runtime.ChicoryInterruptedException;
import com.dylibso.chicory.wasm.ChicoryException;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.LocalSizes;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import dev.gantry.ports.Argument;
import dev.gantry.ports.entry.EntryCall;
import dev.gantry.ports.entry.FaultReport;
import dev.gantry.ports.entry.KernelLayout;
import dev.gantry.ports.entry.Status;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * One call of a kernel's entry point. In the sandbox lie its buffers, its launch block, and
 * scratch.
 */
final class WasmLaunch {
  private final Sandbox sandbox;
  private final String kernel;
  private final int dimensions;
  private final Placement buffers;
  private final EntryCall call;
  private final long block;
  private final long scratch;

  WasmLaunch(
      Sandbox sandbox,
      KernelSignature signature,
      KernelLayout layout,
      Range range,
      List<Argument> arguments) {
    this.sandbox = sandbox;
    kernel = signature.name();
    dimensions = range.dimensions();
    buffers = new Placement(arguments, sandbox.addressOf(WasmLinker.HEAP_BASE));
    Size local =
        requireNonNullElseGet(
            range.local(),
            () ->
                LocalSizes.dividing(
                    range.global(), WasmSession.MAX_GROUP_SIZE, WasmSession.MAX_LOCAL_SIZE));
    call = EntryCall.of(signature, layout, range, local, arguments, buffers::addressOf);
    block = buffers.end();
    scratch = block + KernelLayout.aligned(call.block().byteSize());
  }

  void run() {
    sandbox.reserve(scratch + call.scratchBytes());
    buffers.copyInto(sandbox);
    sandbox.write(block, call.block());
    sandbox.write(scratch, MemorySegment.ofArray(new long[FaultReport.LENGTH]));
    try {
      if (sandbox.call(KernelLayout.entrySymbol(kernel), block, scratch, 0, call.groups())
          != Status.DONE) {
        MemorySegment record =
            MemorySegment.ofArray(sandbox.readLongs(scratch, FaultReport.LENGTH));
        throw FaultReport.read(record, sandbox::readText, kernel, dimensions);
      }
    } catch (ChicoryInterruptedException e) {
      Thread.currentThread().interrupt();
      throw ErrorCode.CANCELLED.error("kernel '" + kernel + "' was interrupted", e);
    } catch (ChicoryException e) {
      throw ErrorCode.KERNEL_FAILED.error("kernel '" + kernel + "' trapped: " + e.getMessage(), e);
    } finally {
      buffers.copyOutOf(sandbox);
    }
  }
}
