package dev.gantry.llvm.ir;

import static org.bytedeco.llvm.global.LLVM.LLVMAddCallSiteAttribute;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicOrderingMonotonic;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicOrderingSequentiallyConsistent;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMWBinOpAdd;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildAlloca;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildArrayAlloca;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildAtomicRMW;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildBinOp;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildBr;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildCall2;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildCast;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildCondBr;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildExtractElement;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildExtractValue;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildFCmp;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildFNeg;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildFreeze;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildGEP2;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildICmp;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildInsertElement;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildInsertValue;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildIntCast2;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildLoad2;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildPhi;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildRet;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildRetVoid;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildSelect;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildShuffleVector;
import static org.bytedeco.llvm.global.LLVM.LLVMBuildStore;
import static org.bytedeco.llvm.global.LLVM.LLVMCanValueUseFastMathFlags;
import static org.bytedeco.llvm.global.LLVM.LLVMCreateBuilderInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMDisposeBuilder;
import static org.bytedeco.llvm.global.LLVM.LLVMGetEnumAttributeAtIndex;
import static org.bytedeco.llvm.global.LLVM.LLVMGetFCmpPredicate;
import static org.bytedeco.llvm.global.LLVM.LLVMGetFastMathFlags;
import static org.bytedeco.llvm.global.LLVM.LLVMGetFirstInstruction;
import static org.bytedeco.llvm.global.LLVM.LLVMGetFunctionCallConv;
import static org.bytedeco.llvm.global.LLVM.LLVMGetICmpPredicate;
import static org.bytedeco.llvm.global.LLVM.LLVMGetInsertBlock;
import static org.bytedeco.llvm.global.LLVM.LLVMGetInstructionOpcode;
import static org.bytedeco.llvm.global.LLVM.LLVMGetNextInstruction;
import static org.bytedeco.llvm.global.LLVM.LLVMInsertIntoBuilder;
import static org.bytedeco.llvm.global.LLVM.LLVMInsertIntoBuilderWithName;
import static org.bytedeco.llvm.global.LLVM.LLVMInstructionClone;
import static org.bytedeco.llvm.global.LLVM.LLVMInstructionRemoveFromParent;
import static org.bytedeco.llvm.global.LLVM.LLVMPHI;
import static org.bytedeco.llvm.global.LLVM.LLVMPositionBuilderAtEnd;
import static org.bytedeco.llvm.global.LLVM.LLVMPositionBuilderBefore;
import static org.bytedeco.llvm.global.LLVM.LLVMSetAlignment;
import static org.bytedeco.llvm.global.LLVM.LLVMSetCurrentDebugLocation2;
import static org.bytedeco.llvm.global.LLVM.LLVMSetFastMathFlags;
import static org.bytedeco.llvm.global.LLVM.LLVMSetInstructionCallConv;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Creates instructions at a position. Operations on constants are folded. */
public final class Builder extends Handle<LLVMBuilderRef> {
  private final IrModule module;

  Builder(IrModule module, LLVMBuilderRef ref) {
    super(ref);
    this.module = module;
  }

  public IrModule module() {
    return module;
  }

  public Context context() {
    return module.context();
  }

  public Builder atEnd(Block block) {
    LLVMPositionBuilderAtEnd(ref, block.ref);
    return this;
  }

  /** Moves to the start of a block, after its phis. */
  public Builder atStart(Block block) {
    LLVMValueRef first = LLVMGetFirstInstruction(block.ref);
    while (first != null && LLVMGetInstructionOpcode(first) == LLVMPHI) {
      first = LLVMGetNextInstruction(first);
    }
    return first == null ? atEnd(block) : before(new Instruction(first));
  }

  /** Moves before an instruction, and takes its source location. */
  public Builder before(Instruction instruction) {
    LLVMPositionBuilderBefore(ref, instruction.ref);
    return this;
  }

  /** Moves to the first place where an instruction's result can be used. */
  public Builder after(Instruction instruction) {
    return instruction.opcode() == Opcode.PHI
        ? atStart(instruction.block())
        : before(instruction.next());
  }

  public Block block() {
    return new Block(LLVMGetInsertBlock(ref));
  }

  /** Adds an empty block to the current function. */
  public Block newBlock(String name) {
    return block().function().addBlock(name);
  }

  /**
   * Moves everything before an instruction to a new block, which jumps to the old one and takes
   * over its predecessors. Returns the new block.
   */
  public Block splitBefore(Instruction instruction) {
    Block tail = instruction.block();
    Block head = tail.addBlockBefore();
    tail.predecessors().forEach(predecessor -> predecessor.replaceSuccessor(tail, head));
    atEnd(head);
    LLVMSetCurrentDebugLocation2(ref, null);
    for (Instruction moved : tail.instructions()) {
      if (moved.equals(instruction)) {
        break;
      }
      move(moved);
    }
    jump(tail);
    return head;
  }

  /** Moves an existing instruction here. */
  public void move(Instruction instruction) {
    String name = instruction.name();
    LLVMInstructionRemoveFromParent(instruction.ref);
    LLVMInsertIntoBuilderWithName(ref, instruction.ref, name);
  }

  public Value int32(long value) {
    return context().integer(32).constant(value);
  }

  public Value int64(long value) {
    return context().integer(64).constant(value);
  }

  public Value binary(Opcode opcode, Value left, Value right) {
    return Value.of(LLVMBuildBinOp(ref, opcode.code, left.ref, right.ref, ""));
  }

  public Value binary(Opcode opcode, Value left, long right) {
    return binary(opcode, left, left.type().constant(right));
  }

  public Value add(Value left, Value right) {
    return left.isNull() ? right : right.isNull() ? left : binary(Opcode.ADD, left, right);
  }

  public Value add(Value left, long right) {
    return add(left, left.type().constant(right));
  }

  public Value subtract(Value left, Value right) {
    return binary(Opcode.SUB, left, right);
  }

  public Value multiply(Value left, Value right) {
    return binary(Opcode.MUL, left, right);
  }

  public Value multiply(Value left, long right) {
    return right == 1 ? left : binary(Opcode.MUL, left, right);
  }

  public Value and(Value left, Value right) {
    return binary(Opcode.AND, left, right);
  }

  public Value or(Value left, Value right) {
    return binary(Opcode.OR, left, right);
  }

  public Value not(Value value) {
    return binary(Opcode.XOR, value, -1);
  }

  public Value compare(Comparison comparison, Value left, Value right) {
    return Value.of(LLVMBuildICmp(ref, comparison.code, left.ref, right.ref, ""));
  }

  public Value compare(Comparison comparison, Value left, long right) {
    return compare(comparison, left, left.type().constant(right));
  }

  public Value select(Value condition, Value whenTrue, Value whenFalse) {
    return Value.of(LLVMBuildSelect(ref, condition.ref, whenTrue.ref, whenFalse.ref, ""));
  }

  public Value freeze(Value value) {
    return Value.of(LLVMBuildFreeze(ref, value.ref, ""));
  }

  public Value cast(Opcode opcode, Value value, Type type) {
    return Value.of(LLVMBuildCast(ref, opcode.code, value.ref, type.ref, ""));
  }

  /** Truncates or extends an integer, or each lane of a vector of them. */
  public Value resize(Value value, int bits, boolean signed) {
    Type type = value.type().withElement(context().integer(bits));
    return Value.of(LLVMBuildIntCast2(ref, value.ref, type.ref, signed ? 1 : 0, ""));
  }

  /** Converts a pointer, or a vector of them, to 64-bit integers. */
  public Value toInteger(Value pointer) {
    return cast(Opcode.PTR_TO_INT, pointer, pointer.type().withElement(context().integer(64)));
  }

  /** Converts a pointer to another address space, if it is not already there. */
  public Value toAddressSpaceOf(Type type, Value pointer) {
    return cast(Opcode.ADDRESS_SPACE_CAST, pointer, type);
  }

  public Value elementPointer(Type indexed, Value pointer, List<Value> indices) {
    return Value.of(
        Native.withArray(
            indices,
            array -> LLVMBuildGEP2(ref, indexed.ref, pointer.ref, array, indices.size(), "")));
  }

  /** Returns {@code pointer + index * scale}, in bytes. */
  public Value advance(Value pointer, Value index, long scale) {
    Type octet = context().integer(8);
    return elementPointer(scale == 1 ? octet : octet.array(scale), pointer, List.of(index));
  }

  public Value advance(Value pointer, Value bytes) {
    return advance(pointer, bytes, 1);
  }

  public Value advance(Value pointer, long bytes) {
    return bytes == 0 ? pointer : advance(pointer, int64(bytes));
  }

  /** Adds a stack variable at the start of the current function, without moving this builder. */
  public Instruction variable(Type type) {
    LLVMBuilderRef entry = LLVMCreateBuilderInContext(context().ref);
    new Builder(module, entry).atStart(block().function().entry());
    var variable = new Instruction(LLVMBuildAlloca(entry, type.ref, ""));
    LLVMDisposeBuilder(entry);
    return variable;
  }

  /** Adds room on the stack here, in the address space that the data layout has for that. */
  public Instruction allocate(Type type, Value count) {
    return new Instruction(LLVMBuildArrayAlloca(ref, type.ref, count.ref, ""));
  }

  /** Loads from an address that may have any alignment. */
  public Instruction load(Type type, Value pointer) {
    return unaligned(LLVMBuildLoad2(ref, type.ref, pointer.ref, ""));
  }

  /** Loads the value of a stack variable. */
  public Instruction load(Instruction variable) {
    return load(variable.allocatedType(), variable);
  }

  /** Stores to an address that may have any alignment. */
  public Instruction store(Value value, Value pointer) {
    return unaligned(LLVMBuildStore(ref, value.ref, pointer.ref));
  }

  /** Adds to an integer in memory atomically, with no ordering, and returns its old value. */
  public Value atomicAdd(Value pointer, Value addend) {
    return Value.of(
        LLVMBuildAtomicRMW(
            ref, LLVMAtomicRMWBinOpAdd, pointer.ref, addend.ref, LLVMAtomicOrderingMonotonic, 0));
  }

  /** Updates memory atomically, in order with every other access, and returns its old value. */
  public Value atomicUpdate(AtomicOperation operation, Value pointer, Value operand) {
    return Value.of(
        LLVMBuildAtomicRMW(
            ref,
            operation.code,
            pointer.ref,
            operand.ref,
            LLVMAtomicOrderingSequentiallyConsistent,
            0));
  }

  public Value extract(Value vector, Value index) {
    return Value.of(LLVMBuildExtractElement(ref, vector.ref, index.ref, ""));
  }

  public Value insert(Value vector, Value index, Value element) {
    return Value.of(LLVMBuildInsertElement(ref, vector.ref, element.ref, index.ref, ""));
  }

  /** Returns a member of a vector, an array or a struct. */
  public Value member(Value whole, int index) {
    return whole.type().isVector()
        ? extract(whole, int32(index))
        : Value.of(LLVMBuildExtractValue(ref, whole.ref, index, ""));
  }

  /** Returns a vector, an array or a struct with one member replaced. */
  public Value withMember(Value whole, int index, Value member) {
    return whole.type().isVector()
        ? insert(whole, int32(index), member)
        : Value.of(LLVMBuildInsertValue(ref, whole.ref, member.ref, index, ""));
  }

  /** Builds a vector, an array or a struct from its members. */
  public Value compose(Type type, IntFunction<Value> member) {
    Value whole = type.poison();
    for (int index = 0, length = type.length(); index < length; index++) {
      whole = withMember(whole, index, member.apply(index));
    }
    return whole;
  }

  /** Picks lanes from two vectors of one type; those of the second are numbered after the first. */
  public Value shuffle(Value first, Value second, int length, IntToLongFunction source) {
    Value mask = context().integer(32).vector(length).constants(source);
    return Value.of(LLVMBuildShuffleVector(ref, first.ref, second.ref, mask.ref, ""));
  }

  public Value shuffle(Value vector, int length, IntToLongFunction source) {
    return shuffle(vector, vector.type().poison(), length, source);
  }

  public Value splat(Value scalar, int length) {
    Value first = withMember(scalar.type().vector(length).poison(), 0, scalar);
    Value zeros = context().integer(32).vector(length).zero();
    return Value.of(
        LLVMBuildShuffleVector(ref, first.ref, first.type().poison().ref, zeros.ref, ""));
  }

  public Instruction call(IrFunction function, List<Value> arguments) {
    LLVMValueRef call =
        Native.withArray(
            arguments,
            array ->
                LLVMBuildCall2(
                    ref, function.valueType().ref, function.ref, array, arguments.size(), ""));
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function.ref));
    // How an argument is passed is part of the call too.
    for (int index = 0; index <= arguments.size() && !function.isDeclaration(); index++) {
      for (Attribute attribute : Attribute.OF_CALLING_CONVENTION) {
        LLVMAttributeRef present =
            LLVMGetEnumAttributeAtIndex(function.ref, index, attribute.kind());
        if (present != null) {
          LLVMAddCallSiteAttribute(call, index, present);
        }
      }
    }
    return new Instruction(call);
  }

  /** Calls an intrinsic that is overloaded on the type of its first argument alone. */
  public Instruction intrinsic(String name, Value... arguments) {
    return call(module.intrinsic(name, List.of(arguments[0].type())), List.of(arguments));
  }

  public Instruction phi(Type type) {
    return new Instruction(LLVMBuildPhi(ref, type.ref, ""));
  }

  /** Copies an instruction, with other {@linkplain Instruction#inputs inputs} of the same types. */
  public Instruction copy(Instruction original, List<Value> inputs) {
    var copy = new Instruction(LLVMInstructionClone(original.ref));
    for (int i = 0; i < inputs.size(); i++) {
      copy.setOperand(i, inputs.get(i));
    }
    LLVMInsertIntoBuilder(ref, copy.ref);
    return copy;
  }

  /**
   * Repeats an arithmetic, comparison, cast or select operation on operands of other types, such as
   * vectors in place of scalars. Only the fast-math flags are kept.
   */
  public Value repeat(Value original, List<Value> operands, Type result) {
    Opcode opcode = original.opcode();
    LLVMValueRef first = operands.getFirst().ref;
    Value repeated =
        switch (opcode) {
          case FNEG -> Value.of(LLVMBuildFNeg(ref, first, ""));

          case ICMP ->
              Value.of(
                  LLVMBuildICmp(
                      ref, LLVMGetICmpPredicate(original.ref), first, operands.get(1).ref, ""));
          case FCMP ->
              Value.of(
                  LLVMBuildFCmp(
                      ref, LLVMGetFCmpPredicate(original.ref), first, operands.get(1).ref, ""));
          case SELECT -> select(operands.get(0), operands.get(1), operands.get(2));
          case ELEMENT_POINTER ->
              elementPointer(
                  original.indexedType(),
                  operands.getFirst(),
                  operands.subList(1, operands.size()));
          default ->
              opcode.isCast()
                  ? cast(opcode, operands.getFirst(), result)
                  : binary(opcode, operands.get(0), operands.get(1));
        };
    return withFastMathOf(original, repeated);
  }

  /** Gives a new instruction the fast-math flags of another, where both can have some. */
  public Value withFastMathOf(Value original, Value created) {
    if (original instanceof Instruction
        && created instanceof Instruction
        && LLVMCanValueUseFastMathFlags(original.ref) != 0
        && LLVMCanValueUseFastMathFlags(created.ref) != 0) {
      LLVMSetFastMathFlags(created.ref, LLVMGetFastMathFlags(original.ref));
    }
    return created;
  }

  public void jump(Block target) {
    LLVMBuildBr(ref, target.ref);
  }

  public Instruction branch(Value condition, Block whenTrue, Block whenFalse) {
    return new Instruction(LLVMBuildCondBr(ref, condition.ref, whenTrue.ref, whenFalse.ref));
  }

  public void returnVoid() {
    LLVMBuildRetVoid(ref);
  }

  public void returnValue(Value value) {
    LLVMBuildRet(ref, value.ref);
  }

  private static Instruction unaligned(LLVMValueRef access) {
    LLVMSetAlignment(access, 1);
    return new Instruction(access);
  }
}
