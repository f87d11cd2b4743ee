package dev.gantry.standin.cuda;

import static dev.gantry.standin.cuda.Refusal.Code.ILLEGAL_ADDRESS;
import static dev.gantry.standin.cuda.Refusal.Code.INVALID_VALUE;
import static dev.gantry.standin.cuda.Refusal.Code.MISALIGNED_ADDRESS;

import dev.gantry.domain.Size;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.LongStream;

/** One thread of a kernel. Those of a block take turns, each as far as its next barrier. */
final class PtxThread {
  private static final long LOCAL = 1L << 28;
  private static final int STACK = 1024;

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Caller(
      PtxFunction function,
      long[] registers,
      int next,
      long frame,
      List<PtxProgram.Variable> results) {}

  /** Its id, the block's size, the block's id and the grid's size. */
  final List<Size> place;

  long[] registers;
  int next;
  long frame = LOCAL;
  boolean waits;

  /** What it waits to do with others of its warp. */
  PtxExchange exchange;

  private final PtxProgram program;
  private final MemorySegment shared;
  private final MemorySegment local;
  private final Deque<Caller> callers = new ArrayDeque<>();
  private PtxFunction function;

  private PtxThread(
      PtxProgram program,
      PtxFunction kernel,
      List<Size> place,
      MemorySegment shared,
      List<MemorySegment> arguments) {
    this.program = program;
    this.place = place;
    this.shared = shared;
    function = kernel;
    registers = new long[kernel.registers.size()];
    local = MemorySegment.ofArray(new byte[kernel.frameSize + STACK]);
    for (int i = 0; i < arguments.size(); i++) {
      own(frame, kernel.parameters.get(i)).copyFrom(arguments.get(i));
    }
  }

  static void runGrid(
      PtxProgram program,
      PtxFunction kernel,
      Size grid,
      Size block,
      int dynamicShared,
      List<MemorySegment> arguments) {
    for (Size group : positionsIn(grid)) {
      MemorySegment shared =
          MemorySegment.ofArray(new byte[program.sharedSize() + dynamicShared]).fill((byte) 0xa5);
      List<PtxThread> threads = new ArrayList<>();
      positionsIn(block)
          .forEach(
              id ->
                  threads.add(
                      new PtxThread(
                          program, kernel, List.of(id, block, group, grid), shared, arguments)));
      while (threads.stream().anyMatch(PtxThread::isAlive)) {
        for (int first = 0; first < threads.size(); first += PtxExchange.WARP) {
          List<PtxThread> warp =
              threads.subList(first, Math.min(first + PtxExchange.WARP, threads.size()));
          do {
            warp.forEach(PtxThread::runUntilItWaits);
          } while (PtxExchange.completeOne(warp));
        }
        threads.forEach(thread -> thread.waits = false);
      }
    }
  }

  /**
   * Returns memory, if the address is aligned and in the state space that the instruction names.
   */
  MemorySegment at(String space, long address, int size) {
    if (address % size != 0) {
      throw MISALIGNED_ADDRESS.error();
    }
    boolean isShared = address >= PtxProgram.SHARED && address < LOCAL;
    boolean isLocal = address >= LOCAL && address < 2 * LOCAL;
    INVALID_VALUE.unless(
        space.isEmpty()
            || (isShared == space.equals("shared")
                && isLocal == (space.equals("local") || space.equals("param"))),
        "an address must be in the instruction's state space");
    if (!isShared && !isLocal) {
      return program.memory.at(address, size);
    }
    long offset = address - (isShared ? PtxProgram.SHARED : LOCAL);
    MemorySegment window = isShared ? shared : local;
    if (offset + size > window.byteSize()) {
      throw ILLEGAL_ADDRESS.error();
    }
    return window.asSlice(offset, size);
  }

  void enter(
      PtxFunction callee, List<PtxProgram.Variable> arguments, List<PtxProgram.Variable> results) {
    var caller = new Caller(function, registers, next, frame, results);
    callers.push(caller);
    frame += function.frameSize;
    for (int i = 0; i < arguments.size(); i++) {
      own(frame, callee.parameters.get(i)).copyFrom(own(caller.frame(), arguments.get(i)));
    }
    function = callee;
    registers = new long[callee.registers.size()];
    next = 0;
  }

  void leave() {
    Caller caller = callers.poll();
    if (caller == null) {
      function = null;
      return;
    }
    for (int i = 0; i < caller.results().size(); i++) {
      own(caller.frame(), caller.results().get(i)).copyFrom(own(frame, function.results.get(i)));
    }
    function = caller.function();
    registers = caller.registers();
    next = caller.next();
    frame = caller.frame();
  }

  boolean isAlive() {
    return function != null;
  }

  private void runUntilItWaits() {
    while (isAlive() && !waits && exchange == null) {
      function.code.get(next++).accept(this);
    }
  }

  private MemorySegment own(long start, PtxProgram.Variable variable) {
    return local.asSlice(start - LOCAL + variable.address(), variable.size());
  }

  private static List<Size> positionsIn(Size size) {
    return LongStream.range(0, size.volume())
        .mapToObj(i -> new Size(i % size.x(), i / size.x() % size.y(), i / size.x() / size.y()))
        .toList();
  }
}
