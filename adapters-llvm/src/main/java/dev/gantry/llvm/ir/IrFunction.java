package dev.gantry.llvm.ir;

import static org.bytedeco.llvm.global.LLVM.LLVMAMDGPUKERNELCallConv;
import static org.bytedeco.llvm.global.LLVM.LLVMAddAttributeAtIndex;
import static org.bytedeco.llvm.global.LLVM.LLVMAddFunction;
import static org.bytedeco.llvm.global.LLVM.LLVMAddNamedMetadataOperand;
import static org.bytedeco.llvm.global.LLVM.LLVMAppendBasicBlockInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMAppendExistingBasicBlock;
import static org.bytedeco.llvm.global.LLVM.LLVMAttributeFunctionIndex;
import static org.bytedeco.llvm.global.LLVM.LLVMCCallConv;
import static org.bytedeco.llvm.global.LLVM.LLVMCountParams;
import static org.bytedeco.llvm.global.LLVM.LLVMCreateStringAttribute;
import static org.bytedeco.llvm.global.LLVM.LLVMDeleteFunction;
import static org.bytedeco.llvm.global.LLVM.LLVMGetAttributeCountAtIndex;
import static org.bytedeco.llvm.global.LLVM.LLVMGetAttributesAtIndex;
import static org.bytedeco.llvm.global.LLVM.LLVMGetEntryBasicBlock;
import static org.bytedeco.llvm.global.LLVM.LLVMGetEnumAttributeAtIndex;
import static org.bytedeco.llvm.global.LLVM.LLVMGetEnumAttributeValue;
import static org.bytedeco.llvm.global.LLVM.LLVMGetFirstBasicBlock;
import static org.bytedeco.llvm.global.LLVM.LLVMGetFunctionCallConv;
import static org.bytedeco.llvm.global.LLVM.LLVMGetGlobalParent;
import static org.bytedeco.llvm.global.LLVM.LLVMGetIntrinsicID;
import static org.bytedeco.llvm.global.LLVM.LLVMGetLinkage;
import static org.bytedeco.llvm.global.LLVM.LLVMGetParam;
import static org.bytedeco.llvm.global.LLVM.LLVMGetReturnType;
import static org.bytedeco.llvm.global.LLVM.LLVMGetStringAttributeAtIndex;
import static org.bytedeco.llvm.global.LLVM.LLVMGetStringAttributeValue;
import static org.bytedeco.llvm.global.LLVM.LLVMGetTypeAttributeValue;
import static org.bytedeco.llvm.global.LLVM.LLVMInt32TypeInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMIsFunctionVarArg;
import static org.bytedeco.llvm.global.LLVM.LLVMLookupIntrinsicID;
import static org.bytedeco.llvm.global.LLVM.LLVMMDNodeInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMMDStringInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMPTXKernelCallConv;
import static org.bytedeco.llvm.global.LLVM.LLVMRemoveBasicBlockFromParent;
import static org.bytedeco.llvm.global.LLVM.LLVMRemoveEnumAttributeAtIndex;
import static org.bytedeco.llvm.global.LLVM.LLVMRemoveStringAttributeAtIndex;
import static org.bytedeco.llvm.global.LLVM.LLVMRunPassesOnFunction;
import static org.bytedeco.llvm.global.LLVM.LLVMSPIRFUNCCallConv;
import static org.bytedeco.llvm.global.LLVM.LLVMSPIRKERNELCallConv;
import static org.bytedeco.llvm.global.LLVM.LLVMSetFunctionCallConv;
import static org.bytedeco.llvm.global.LLVM.LLVMSetInstructionCallConv;
import static org.bytedeco.llvm.global.LLVM.LLVMSetLinkage;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;

/** A function, with or without a body. */
public final class IrFunction extends Symbol {
  IrFunction(LLVMValueRef ref) {
    super(ref);
  }

  /** Returns the functions that use some symbols, directly or through the functions they call. */
  public static Set<IrFunction> usersOf(Collection<? extends Symbol> symbols) {
    Deque<Value> pending = new ArrayDeque<>(symbols);
    Set<IrFunction> users = new LinkedHashSet<>();
    while (!pending.isEmpty()) {
      for (Value user : pending.remove().users()) {
        if (user instanceof Instruction instruction && users.add(instruction.block().function())) {
          pending.add(instruction.block().function());
        } else if (user.isConstantExpression()) {
          pending.add(user);
        }
      }
    }
    return users;
  }

  /** Whether this is a kernel in portable IR, or the entry point of one on a GPU. */
  public boolean isKernel() {
    int convention = LLVMGetFunctionCallConv(ref);
    return isPortableKernel()
        || convention == LLVMPTXKernelCallConv
        || convention == LLVMAMDGPUKERNELCallConv;
  }

  public void requestInlining() {
    remove(Attribute.NO_INLINE);
    add(Attribute.ALWAYS_INLINE);
  }

  public boolean isPortableKernel() {
    return LLVMGetFunctionCallConv(ref) == LLVMSPIRKERNELCallConv;
  }

  public boolean hasPortableConvention() {
    return isPortableKernel() || LLVMGetFunctionCallConv(ref) == LLVMSPIRFUNCCallConv;
  }

  public void adoptPortableConvention() {
    LLVMSetFunctionCallConv(ref, LLVMSPIRFUNCCallConv);
  }

  public void makeGpuKernel(boolean amd) {
    LLVMSetFunctionCallConv(ref, amd ? LLVMAMDGPUKERNELCallConv : LLVMPTXKernelCallConv);
  }

  /** Gives a kernel one of the numbers that NVPTX reads from {@code nvvm.annotations}. */
  public void annotateForNvptx(String key, long number) {
    List<Value> operands =
        List.of(
            this,
            new Value(LLVMMDStringInContext(contextRef(), key, key.length())),
            new Type(LLVMInt32TypeInContext(contextRef())).constant(number));
    LLVMAddNamedMetadataOperand(
        LLVMGetGlobalParent(ref),
        "nvvm.annotations",
        Native.withArray(
            operands, array -> LLVMMDNodeInContext(contextRef(), array, operands.size())));
  }

  public Type resultType() {
    return new Type(LLVMGetReturnType(valueType().ref));
  }

  public boolean isVariadic() {
    return LLVMIsFunctionVarArg(valueType().ref) != 0;
  }

  public boolean isIntrinsic() {
    return LLVMGetIntrinsicID(ref) != 0;
  }

  /** Returns an intrinsic's name without its type suffixes, or else nothing. */
  public String intrinsicName() {
    int id = LLVMGetIntrinsicID(ref);
    if (id == 0) {
      return "";
    }
    String name = name();
    for (int dot = name.indexOf('.'); dot > 0; dot = name.indexOf('.', dot + 1)) {
      if (LLVMLookupIntrinsicID(name.substring(0, dot), dot) == id) {
        return name.substring(0, dot);
      }
    }
    return name;
  }

  /**
   * Gives the function, and the calls to it, the C calling convention in place of portable IR's.
   */
  public void dropPortableConvention() {
    if (hasPortableConvention()) {
      LLVMSetFunctionCallConv(ref, LLVMCCallConv);
    }
    calls().forEach(call -> LLVMSetInstructionCallConv(call.ref, LLVMGetFunctionCallConv(ref)));
  }

  /** Returns the direct calls to this function. */
  public List<Instruction> calls() {
    List<Instruction> calls = new ArrayList<>();
    for (Value user : users()) {
      if (user instanceof Instruction call && call.callee().filter(this::equals).isPresent()) {
        calls.add(call);
      }
    }
    return calls;
  }

  public List<Value> parameters() {
    return Native.indexed(LLVMCountParams(ref), index -> new Value(LLVMGetParam(ref, index)));
  }

  /** Replaces a function that nothing calls by one with its body and more parameters. */
  public IrFunction withParameters(List<Type> added) {
    List<Value> own = parameters();
    Type type =
        resultType()
            .function(Stream.concat(own.stream().map(Value::type), added.stream()).toList());
    var extended = new IrFunction(LLVMAddFunction(LLVMGetGlobalParent(ref), "", type.ref));
    LLVMSetFunctionCallConv(extended.ref, LLVMGetFunctionCallConv(ref));
    LLVMSetLinkage(extended.ref, LLVMGetLinkage(ref));
    extended.copyMetadataFrom(this);
    for (int index = LLVMAttributeFunctionIndex; index <= own.size(); index++) {
      copyAttributes(index, extended);
    }
    for (Block block : blocks()) {
      LLVMRemoveBasicBlockFromParent(block.ref);
      LLVMAppendExistingBasicBlock(extended.ref, block.ref);
    }
    for (int position = 0; position < own.size(); position++) {
      Value parameter = new Value(LLVMGetParam(extended.ref, position));
      parameter.rename(own.get(position).name());
      own.get(position).replaceUsesWith(parameter);
    }
    String name = name();
    replaceUsesWith(extended);
    erase();
    extended.rename(name);
    return extended;
  }

  private void copyAttributes(int index, IrFunction other) {
    int count = LLVMGetAttributeCountAtIndex(ref, index);
    try (var attributes = new PointerPointer<LLVMAttributeRef>(count + 1L)) {
      LLVMGetAttributesAtIndex(ref, index, attributes);
      for (int i = 0; i < count; i++) {
        LLVMAddAttributeAtIndex(other.ref, index, new LLVMAttributeRef(attributes.get(i)));
      }
    }
  }

  public Block entry() {
    return new Block(LLVMGetEntryBasicBlock(ref));
  }

  public List<Block> blocks() {
    return Native.walk(LLVMGetFirstBasicBlock(ref), LLVM::LLVMGetNextBasicBlock, Block::new);
  }

  public List<Instruction> instructions() {
    List<Instruction> instructions = new ArrayList<>();
    blocks().forEach(block -> instructions.addAll(block.instructions()));
    return instructions;
  }

  public List<Instruction> instructions(Opcode opcode) {
    return instructions().stream().filter(instruction -> instruction.opcode() == opcode).toList();
  }

  public Block addBlock(String name) {
    return new Block(LLVMAppendBasicBlockInContext(contextRef(), ref, name));
  }

  /** Runs a pipeline of function passes on this function alone. */
  public void runPasses(String pipeline) {
    TargetMachine.runPasses(
        pipeline, options -> LLVMRunPassesOnFunction(ref, pipeline, null, options));
  }

  public boolean has(Attribute attribute) {
    return LLVMGetEnumAttributeAtIndex(ref, LLVMAttributeFunctionIndex, attribute.kind()) != null;
  }

  public boolean hasOnResult(Attribute attribute) {
    return hasOnParameter(-1, attribute);
  }

  public boolean hasOnParameter(int position, Attribute attribute) {
    return LLVMGetEnumAttributeAtIndex(ref, position + 1, attribute.kind()) != null;
  }

  /** Returns the alignment that is promised for what a pointer parameter points to. */
  public long parameterAlignment(int position) {
    LLVMAttributeRef attribute =
        LLVMGetEnumAttributeAtIndex(ref, position + 1, Attribute.ALIGNMENT.kind());
    return attribute == null ? 1 : LLVMGetEnumAttributeValue(attribute);
  }

  public void add(Attribute attribute) {
    LLVMAddAttributeAtIndex(ref, LLVMAttributeFunctionIndex, attribute.create(contextRef()));
  }

  public void remove(Attribute attribute) {
    LLVMRemoveEnumAttributeAtIndex(ref, LLVMAttributeFunctionIndex, attribute.kind());
  }

  public void addToParameter(int position, Attribute attribute) {
    LLVMAddAttributeAtIndex(ref, position + 1, attribute.create(contextRef()));
  }

  public void removeFromParameter(int position, Attribute attribute) {
    LLVMRemoveEnumAttributeAtIndex(ref, position + 1, attribute.kind());
  }

  /** Returns the type of a struct that a pointer parameter passes by value. */
  public Optional<Type> byValueType(int position) {
    return Optional.ofNullable(
            LLVMGetEnumAttributeAtIndex(ref, position + 1, Attribute.BY_VALUE.kind()))
        .map(attribute -> new Type(LLVMGetTypeAttributeValue(attribute)));
  }

  /** Returns the value of a string attribute, or nothing. */
  public String setting(String key) {
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(ref, LLVMAttributeFunctionIndex, key, key.length());
    int[] length = new int[1];
    return attribute == null
        ? ""
        : Native.text(LLVMGetStringAttributeValue(attribute, length), length[0]);
  }

  public void set(String key, String value) {
    LLVMAddAttributeAtIndex(
        ref,
        LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(contextRef(), key, key.length(), value, value.length()));
  }

  public void unset(String key) {
    LLVMRemoveStringAttributeAtIndex(ref, LLVMAttributeFunctionIndex, key, key.length());
  }

  @Override
  public void erase() {
    LLVMDeleteFunction(ref);
  }
}
