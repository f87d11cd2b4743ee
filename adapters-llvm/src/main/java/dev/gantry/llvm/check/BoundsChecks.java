package dev.gantry.llvm.check;

import dev.gantry.domain.KernelSignature;
import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.analysis.Ranges;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.transform.BulkMemory;
import dev.gantry.llvm.transform.SourceLines;
import dev.gantry.ports.entry.AccessSite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Guards every memory access of a kernel whose calls have been inlined.
 *
 * <p>Checks go in after optimisation, so that they hinder nothing and there are fewer. But LLVM
 * knows the size of private and constant arrays, and silently deletes accesses outside them, so
 * those are also checked beforehand.
 */
public final class BoundsChecks {
  /** What makes two checks the same. */
  private record Subject(
      List<Address.Term> terms, long constant, Value root, Value size, long bytes) {}

  private final IrFunction kernel;
  private final KernelSignature signature;
  private final Builder builder;

  public BoundsChecks(IrFunction kernel, KernelSignature signature, Builder builder) {
    this.kernel = kernel;
    this.signature = signature;
    this.builder = builder;
  }

  public void insertBeforeOptimization() {
    insert(
        source ->
            source.opcode() == Opcode.ALLOCA
                || (source instanceof GlobalVariable variable && variable.isReadOnly()));
  }

  public void insertAfterOptimization() {
    insert(_ -> true);
  }

  private void insert(Predicate<Value> isCovered) {
    // The texts of an earlier round may have been deleted along with their checks.
    var provenance =
        new Provenance(kernel, signature, new Texts(builder.module()), builder.module());
    for (Instruction access : kernel.instructions()) {
      if (access.opcode().accessesMemory()) {
        long bytes = builder.module().layout().accessSize(access.accessType());
        guard(
            access, access.address(), bytes, access.opcode() != Opcode.LOAD, provenance, isCovered);
      } else if (BulkMemory.is(access) && access.operand(2).asLong().orElse(0) > 0) {
        long bytes = Marker.argument(access, 2);
        guard(access, access.operand(0), bytes, true, provenance, isCovered);
        if (access.operand(1).type().isPointer()) {
          guard(access, access.operand(1), bytes, false, provenance, isCovered);
        }
      }
    }
    simplify();
  }

  private void guard(
      Instruction access,
      Value pointer,
      long bytes,
      boolean write,
      Provenance provenance,
      Predicate<Value> isCovered) {
    if (provenance.sourcesOf(pointer).stream().allMatch(isCovered)) {
      Check.Bounds bounds = provenance.boundsOf(pointer, access, write);
      Value site =
          provenance.texts().address(new AccessSite(write, SourceLines.of(access)).format());
      new Check(pointer, bounds, bytes, site, builder.int64(0)).insert(builder.before(access));
    }
  }

  /**
   * Removes the checks that cannot fail or that repeat an earlier one. Those of a private array are
   * restated as offsets alone, since a check that held its address would keep it out of registers.
   */
  public void simplify() {
    var flow = new ControlFlow(kernel);
    var ranges = new Ranges();
    DataLayout layout = builder.module().layout();
    Value origin = Marker.ORIGIN.call(builder.atStart(kernel.entry()), builder.context().pointer());
    Map<Subject, List<Block>> checkedIn = new HashMap<>();
    for (Block block : flow.blocks()) {
      for (Instruction call : block.instructions().stream().filter(Marker.CHECK::marks).toList()) {
        Check check = Check.of(call);
        Address address = Address.of(check.address(), layout);
        boolean rooted =
            new Address(address.root(), List.of(), 0)
                .equals(Address.of(check.bounds().base(), layout));
        if (!rooted) {
          continue;
        }
        boolean detached =
            address.root().opcode() == Opcode.ALLOCA || Marker.ORIGIN.marks(address.root());
        var subject =
            new Subject(
                address.terms(),
                address.constant(),
                detached ? origin : address.root(),
                check.bounds().size(),
                check.bytes());
        List<Block> earlier = checkedIn.computeIfAbsent(subject, _ -> new ArrayList<>());
        if (cannotFail(check, ranges.offsetOf(address))
            || earlier.stream().anyMatch(other -> flow.dominates(other, block))) {
          call.erase();
          continue;
        }
        earlier.add(block);
        if (address.root().opcode() == Opcode.ALLOCA) {
          var bounds = new Check.Bounds(origin, check.bounds().size(), check.bounds().label());
          new Check(
                  address.build(builder.before(call), origin),
                  bounds,
                  check.bytes(),
                  check.site(),
                  check.step())
              .insert(builder);
          call.erase();
        }
      }
    }
    kernel.runPasses("dce");
  }

  private static boolean cannotFail(Check check, Ranges.Interval offset) {
    return offset.isWithin(0, check.bounds().size().asLong().orElse(0) - check.bytes());
  }
}
