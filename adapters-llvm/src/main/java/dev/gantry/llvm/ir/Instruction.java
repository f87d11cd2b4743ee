package dev.gantry.llvm.ir;

import static org.bytedeco.llvm.global.LLVM.LLVMAddIncoming;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicOrderingNotAtomic;
import static org.bytedeco.llvm.global.LLVM.LLVMCountIncoming;
import static org.bytedeco.llvm.global.LLVM.LLVMFastMathApproxFunc;
import static org.bytedeco.llvm.global.LLVM.LLVMGEPSetNoWrapFlags;
import static org.bytedeco.llvm.global.LLVM.LLVMGetAllocatedType;
import static org.bytedeco.llvm.global.LLVM.LLVMGetAtomicRMWBinOp;
import static org.bytedeco.llvm.global.LLVM.LLVMGetCallSiteEnumAttribute;
import static org.bytedeco.llvm.global.LLVM.LLVMGetCalledValue;
import static org.bytedeco.llvm.global.LLVM.LLVMGetEnumAttributeValue;
import static org.bytedeco.llvm.global.LLVM.LLVMGetFastMathFlags;
import static org.bytedeco.llvm.global.LLVM.LLVMGetICmpPredicate;
import static org.bytedeco.llvm.global.LLVM.LLVMGetIncomingBlock;
import static org.bytedeco.llvm.global.LLVM.LLVMGetIndices;
import static org.bytedeco.llvm.global.LLVM.LLVMGetInstructionOpcode;
import static org.bytedeco.llvm.global.LLVM.LLVMGetInstructionParent;
import static org.bytedeco.llvm.global.LLVM.LLVMGetIsDisjoint;
import static org.bytedeco.llvm.global.LLVM.LLVMGetMetadata;
import static org.bytedeco.llvm.global.LLVM.LLVMGetNNeg;
import static org.bytedeco.llvm.global.LLVM.LLVMGetNextInstruction;
import static org.bytedeco.llvm.global.LLVM.LLVMGetNumArgOperands;
import static org.bytedeco.llvm.global.LLVM.LLVMGetNumIndices;
import static org.bytedeco.llvm.global.LLVM.LLVMGetOrdering;
import static org.bytedeco.llvm.global.LLVM.LLVMGetVolatile;
import static org.bytedeco.llvm.global.LLVM.LLVMInstructionEraseFromParent;
import static org.bytedeco.llvm.global.LLVM.LLVMInt32TypeInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMIsATerminatorInst;
import static org.bytedeco.llvm.global.LLVM.LLVMIsConditional;
import static org.bytedeco.llvm.global.LLVM.LLVMReplaceMDNodeOperandWith;
import static org.bytedeco.llvm.global.LLVM.LLVMSetAlignment;
import static org.bytedeco.llvm.global.LLVM.LLVMSetExact;
import static org.bytedeco.llvm.global.LLVM.LLVMSetIsDisjoint;
import static org.bytedeco.llvm.global.LLVM.LLVMSetMetadata;
import static org.bytedeco.llvm.global.LLVM.LLVMSetNNeg;
import static org.bytedeco.llvm.global.LLVM.LLVMSetNSW;
import static org.bytedeco.llvm.global.LLVM.LLVMSetNUW;
import static org.bytedeco.llvm.global.LLVM.LLVMSetOperand;
import static org.bytedeco.llvm.global.LLVM.LLVMSetVolatile;
import static org.bytedeco.llvm.global.LLVM.LLVMValueAsMetadata;

import java.util.List;
import java.util.Optional;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** An instruction. An accessor that names a kind of instruction is for that kind only. */
public final class Instruction extends Value {
  private final Opcode opcode;

  Instruction(LLVMValueRef ref) {
    super(ref);
    opcode = Opcode.of(LLVMGetInstructionOpcode(ref));
  }

  @Override
  public Opcode opcode() {
    return opcode;
  }

  public Block block() {
    return new Block(LLVMGetInstructionParent(ref));
  }

  /** Returns the following instruction; a terminator has none. */
  public Instruction next() {
    return new Instruction(LLVMGetNextInstruction(ref));
  }

  public boolean isTerminator() {
    return LLVMIsATerminatorInst(ref) != null;
  }

  /** Returns the operands; of a call, the arguments alone; of a branch, the condition alone. */
  public List<Value> inputs() {
    return switch (opcode) {
      case CALL -> Native.indexed(LLVMGetNumArgOperands(ref), this::operand);
      case BRANCH -> isConditionalBranch() ? List.of(operand(0)) : List.of();
      default -> operands();
    };
  }

  public void setOperand(int index, Value value) {
    LLVMSetOperand(ref, index, value.ref);
  }

  public void erase() {
    LLVMInstructionEraseFromParent(ref);
  }

  /** Gives this instruction's uses to another value, and erases it. */
  public void replaceWith(Value replacement) {
    replaceUsesWith(replacement);
    erase();
  }

  public boolean isConditionalBranch() {
    return opcode == Opcode.BRANCH && LLVMIsConditional(ref) != 0;
  }

  /** Returns the function that this instruction calls directly. */
  public Optional<IrFunction> callee() {
    return opcode == Opcode.CALL && Value.of(LLVMGetCalledValue(ref)) instanceof IrFunction function
        ? Optional.of(function)
        : Optional.empty();
  }

  /** Returns the name of the intrinsic that this calls, without type suffixes, or else nothing. */
  public String intrinsic() {
    return callee().map(IrFunction::intrinsicName).orElse("");
  }

  /** Returns the alignment that a call promises for a pointer argument. */
  public long argumentAlignment(int position) {
    LLVMAttributeRef attribute =
        LLVMGetCallSiteEnumAttribute(ref, position + 1, Attribute.ALIGNMENT.kind());
    return attribute == null ? 1 : LLVMGetEnumAttributeValue(attribute);
  }

  /** Returns the block that each operand of a phi comes from. */
  public List<Block> incomingBlocks() {
    return Native.indexed(
        LLVMCountIncoming(ref), index -> new Block(LLVMGetIncomingBlock(ref, index)));
  }

  public Value incoming(Block from) {
    return operand(incomingBlocks().indexOf(from));
  }

  public void addIncoming(Value value, Block from) {
    Native.withArray(
        List.of(value),
        values ->
            Native.withArray(
                List.of(from),
                blocks -> {
                  LLVMAddIncoming(ref, values, blocks, 1);
                  return this;
                }));
  }

  /** Returns the position of the address among the operands of a memory access. */
  public int addressPosition() {
    return opcode == Opcode.STORE ? 1 : 0;
  }

  public Value address() {
    return operand(addressPosition());
  }

  /** Returns the type that a memory access reads or writes. */
  public Type accessType() {
    return opcode == Opcode.LOAD ? type() : operand(opcode == Opcode.STORE ? 0 : 1).type();
  }

  /** Whether this is a load or a store that is neither volatile nor atomic. */
  public boolean isPlainAccess() {
    return (opcode == Opcode.LOAD || opcode == Opcode.STORE)
        && LLVMGetVolatile(ref) == 0
        && !isOrdered();
  }

  /** Whether a load or a store is atomic. */
  public boolean isOrdered() {
    return LLVMGetOrdering(ref) != LLVMAtomicOrderingNotAtomic;
  }

  public void makeVolatile() {
    LLVMSetVolatile(ref, 1);
  }

  public void setAlignment(int bytes) {
    LLVMSetAlignment(ref, bytes);
  }

  public Type allocatedType() {
    return new Type(LLVMGetAllocatedType(ref));
  }

  public AtomicOperation atomicOperation() {
    return AtomicOperation.of(LLVMGetAtomicRMWBinOp(ref));
  }

  public Comparison comparison() {
    return Comparison.of(LLVMGetICmpPredicate(ref));
  }

  /** Returns the path to the member that an {@code extractvalue} or {@code insertvalue} names. */
  public List<Integer> memberPath() {
    IntPointer indices = LLVMGetIndices(ref);
    return Native.indexed(LLVMGetNumIndices(ref), indices::get);
  }

  /** Whether this adds its operands: an {@code add}, or an {@code or} of disjoint bits. */
  public boolean isAddition() {
    return opcode == Opcode.ADD || (opcode == Opcode.OR && LLVMGetIsDisjoint(ref) != 0);
  }

  /** Withdraws the promises that this instruction does not overflow or leave its object. */
  public void allowWrapping() {
    switch (opcode) {
      case ADD, SUB, MUL, SHL, TRUNC -> {
        LLVMSetNSW(ref, 0);
        LLVMSetNUW(ref, 0);
      }
      case ZEXT, UI_TO_FP -> LLVMSetNNeg(ref, 0);
      case OR -> LLVMSetIsDisjoint(ref, 0);
      case UDIV, SDIV, LSHR, ASHR -> LLVMSetExact(ref, 0);
      case ELEMENT_POINTER -> LLVMGEPSetNoWrapFlags(ref, 0);
      default -> {}
    }
  }

  /** Returns the texts that {@link #annotate} attached. */
  public List<String> annotation(String name) {
    LLVMValueRef node = LLVMGetMetadata(ref, metadataKind(name));
    return node == null ? List.of() : metadataTexts(node);
  }

  /** Attaches texts as metadata; with none, removes that metadata. */
  public void annotate(String name, List<String> texts) {
    attach(name, texts.stream().map(this::metadataString).toList());
  }

  /** Promises that an integer result is at least zero and below a limit. */
  public void promiseBelow(long limit) {
    attach("range", List.of(type().zero(), type().constant(limit)));
  }

  private void attach(String kind, List<Value> operands) {
    LLVMSetMetadata(ref, metadataKind(kind), operands.isEmpty() ? null : node(operands).ref);
  }

  /** Tells the code generator that a conditional branch almost always goes one way. */
  public void expect(boolean outcome) {
    Type weight = new Type(LLVMInt32TypeInContext(contextRef()));
    attach(
        "prof",
        List.of(
            metadataString("branch_weights"),
            weight.constant(outcome ? 1 << 20 : 1),
            weight.constant(outcome ? 1 : 1 << 20)));
  }

  /** Whether a conversion from an unsigned integer is known to have one that is not negative. */
  public boolean hasNonNegativeOperand() {
    return LLVMGetNNeg(ref) != 0;
  }

  /** Asks LLVM's unroller to repeat the body of the loop that this branch closes. */
  public void requestUnrolling(int count) {
    requestOfLoop(
        metadataString("llvm.loop.unroll.count"),
        new Type(LLVMInt32TypeInContext(contextRef())).constant(count));
  }

  /** Whether a floating-point operation may be approximate. */
  public boolean allowsApproximation() {
    return (LLVMGetFastMathFlags(ref) & LLVMFastMathApproxFunc) != 0;
  }

  /** Whether the source says how to unroll the loop that this branch closes, or not to. */
  public boolean hasUnrollingRequest() {
    LLVMValueRef loop = LLVMGetMetadata(ref, metadataKind("llvm.loop"));
    return loop != null
        && new Value(loop)
            .operands().stream()
                .anyMatch(request -> request.toString().contains("llvm.loop.unroll"));
  }

  public void requestFullUnrolling() {
    requestOfLoop(metadataString("llvm.loop.unroll.full"));
  }

  private void requestOfLoop(Value... words) {
    Value request = node(List.of(words));
    // A loop's metadata starts with a reference to itself.
    Value loop = node(List.of(metadataString("itself"), request));
    LLVMReplaceMDNodeOperandWith(loop.ref, 0, LLVMValueAsMetadata(loop.ref));
    LLVMSetMetadata(ref, metadataKind("llvm.loop"), loop.ref);
  }
}
