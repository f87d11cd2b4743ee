package dev.gantry.llvm.check;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import dev.gantry.ports.entry.ObjectLabel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Traces pointers to the buffer, array or variable that they were derived from, and builds its
 * bounds.
 */
final class Provenance {
  private final IrFunction kernel;
  private final KernelSignature signature;
  private final Builder builder;
  private final Texts texts;
  private final List<Value> parameters;
  private final Map<Value, Check.Bounds> forReading = new HashMap<>();
  private final Map<Value, Check.Bounds> forWriting = new HashMap<>();

  Provenance(IrFunction kernel, KernelSignature signature, Texts texts, IrModule module) {
    this.kernel = kernel;
    this.signature = signature;
    this.texts = texts;
    builder = module.builder();
    parameters = kernel.parameters();
  }

  Texts texts() {
    return texts;
  }

  /**
   * Returns the values that a pointer may be derived from, through arithmetic, phis and selects.
   */
  Set<Value> sourcesOf(Value pointer) {
    Set<Value> sources = new LinkedHashSet<>();
    Set<Value> seen = new HashSet<>();
    Deque<Value> pending = new ArrayDeque<>(List.of(pointer));
    while (!pending.isEmpty()) {
      Value root = rootOf(pending.pop());
      if (seen.add(root)) {
        switch (root.opcode()) {
          case PHI -> pending.addAll(root.operands());
          case SELECT -> pending.addAll(root.operands().subList(1, 3));
          default -> sources.add(root);
        }
      }
    }
    return sources;
  }

  /**
   * Returns the bounds that an access must keep to. A pointer that cannot be traced, such as one
   * read from memory, may point into any object that the kernel can reach, and is looked up as it
   * runs.
   */
  Check.Bounds boundsOf(Value pointer, Instruction access, boolean write) {
    Set<Value> sources = sourcesOf(pointer);
    if (!sources.stream().allMatch(this::isObject)) {
      return lookedUp(pointer, access, write);
    }
    return traced(sources.size() == 1 ? sources.iterator().next() : pointer, write);
  }

  private boolean isObject(Value source) {
    return source.opcode() == Opcode.ALLOCA
        || source instanceof GlobalVariable
        || source.isNull()
        || source.isUndefined()
        || parameters.contains(source);
  }

  private Value rootOf(Value pointer) {
    return Address.of(pointer, builder.module().layout()).root();
  }

  private Check.Bounds traced(Value pointer, boolean write) {
    Map<Value, Check.Bounds> built = write ? forWriting : forReading;
    Value root = rootOf(pointer);
    Check.Bounds known = built.get(root);
    if (known != null) {
      return known;
    }
    if (root instanceof Instruction phi && phi.opcode() == Opcode.PHI) {
      return merged(phi, write, built);
    }
    Check.Bounds bounds;
    if (root instanceof Instruction select && select.opcode() == Opcode.SELECT) {
      Check.Bounds whenTrue = traced(select.operand(1), write);
      Check.Bounds whenFalse = traced(select.operand(2), write);
      builder.before(select);
      bounds = choose(select.operand(0), whenTrue, whenFalse);
    } else {
      bounds = ofObject(root, write);
    }
    built.put(root, bounds);
    return bounds;
  }

  private Check.Bounds merged(Instruction pointer, boolean write, Map<Value, Check.Bounds> built) {
    List<Value> like = nothing("").parts();
    builder.before(pointer);
    Check.Bounds phis = Check.Bounds.of(part -> builder.phi(like.get(part).type()));
    built.put(pointer, phis);
    for (Block from : pointer.incomingBlocks()) {
      List<Value> incoming = traced(pointer.incoming(from), write).parts();
      for (int part = 0; part < incoming.size(); part++) {
        ((Instruction) phis.parts().get(part)).addIncoming(incoming.get(part), from);
      }
    }
    return phis;
  }

  private Check.Bounds lookedUp(Value pointer, Instruction access, boolean write) {
    Check.Bounds found = nothing("memory outside every buffer and array");
    for (Value object : reachableObjects()) {
      Check.Bounds candidate = traced(object, write);
      builder.before(access);
      Value offset =
          builder.subtract(builder.toInteger(pointer), builder.toInteger(candidate.base()));
      found =
          choose(
              builder.compare(Comparison.UNSIGNED_LESS, offset, candidate.size()),
              candidate,
              found);
    }
    return found;
  }

  private List<Value> reachableObjects() {
    return Stream.of(
            parameters.stream().filter(parameter -> parameter.type().isPointer()),
            builder.module().variables().stream()
                .filter(variable -> !Texts.isText(variable) && !variable.isDeclaration()),
            kernel.instructions(Opcode.ALLOCA).stream())
        .<Value>flatMap(objects -> objects)
        .toList();
  }

  private Check.Bounds choose(Value condition, Check.Bounds whenTrue, Check.Bounds whenFalse) {
    return Check.Bounds.of(
        part -> builder.select(condition, whenTrue.parts().get(part), whenFalse.parts().get(part)));
  }

  private Check.Bounds ofObject(Value object, boolean write) {
    if (object instanceof Instruction variable) {
      builder.after(variable);
      return ofVariable(
          variable, "private", variable.name().replaceFirst("\\..*", ""), variable.allocatedType());
    }
    builder.atStart(kernel.entry());
    if (object instanceof GlobalVariable variable) {
      String name =
          variable
              .name()
              .replaceFirst("^(__const\\.)?[^.]+\\.(?=\\D)", "")
              .replaceFirst("\\..*", "");
      if (variable.isDeclaration() || (write && variable.isReadOnly())) {
        return nothing(
            (variable.isDeclaration() ? "the external variable '" : "the constant '") + name + "'");
      }
      String space =
          variable.type().addressSpace() == PortableIr.LOCAL_SPACE
              ? "local"
              : variable.isReadOnly() ? "constant" : "global";
      return ofVariable(variable, space, name, variable.valueType());
    }
    int position = parameters.indexOf(object);
    if (position < 0) {
      return nothing("a null pointer");
    }
    Parameter parameter = signature.parameters().get(position);
    Value size =
        parameter.kind() == Parameter.Kind.VALUE
            ? builder.int64(parameter.type().size())
            : Marker.ARGUMENT_SIZE.call(
                builder, builder.context().integer(Long.SIZE), builder.int32(position));
    return bounds(
        object,
        size,
        new ObjectLabel(
            parameter.toString(),
            parameter.kind() == Parameter.Kind.VALUE ? 1 : parameter.type().size()));
  }

  private Check.Bounds ofVariable(Value variable, String space, String name, Type type) {
    Type element = type;
    while (element.isArray()) {
      element = element.member(0);
    }
    DataLayout layout = builder.module().layout();
    var label =
        new ObjectLabel(
            space + (type.isArray() ? " array '" : " variable '") + name + "'",
            layout.size(element));
    return bounds(variable, builder.int64(layout.size(type)), label);
  }

  private Check.Bounds nothing(String description) {
    return bounds(
        builder.context().pointer().zero(), builder.int64(0), new ObjectLabel(description, 1));
  }

  private Check.Bounds bounds(Value base, Value size, ObjectLabel label) {
    return new Check.Bounds(
        builder.toAddressSpaceOf(builder.context().pointer(), base),
        size,
        texts.address(label.format()));
  }
}
