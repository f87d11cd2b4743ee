package dev.gantry.llvm.ir;

import static org.bytedeco.llvm.global.LLVM.LLVMBasicBlockAsValue;
import static org.bytedeco.llvm.global.LLVM.LLVMGetBasicBlockName;
import static org.bytedeco.llvm.global.LLVM.LLVMGetBasicBlockParent;
import static org.bytedeco.llvm.global.LLVM.LLVMGetBasicBlockTerminator;
import static org.bytedeco.llvm.global.LLVM.LLVMGetFirstInstruction;
import static org.bytedeco.llvm.global.LLVM.LLVMGetInstructionOpcode;
import static org.bytedeco.llvm.global.LLVM.LLVMGetNextInstruction;
import static org.bytedeco.llvm.global.LLVM.LLVMGetNumSuccessors;
import static org.bytedeco.llvm.global.LLVM.LLVMGetSuccessor;
import static org.bytedeco.llvm.global.LLVM.LLVMInsertBasicBlockInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMPHI;
import static org.bytedeco.llvm.global.LLVM.LLVMSetSuccessor;

import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;

/** A basic block. */
public final class Block extends Handle<LLVMBasicBlockRef> {
  Block(LLVMBasicBlockRef ref) {
    super(ref);
  }

  public String name() {
    return LLVMGetBasicBlockName(ref).getString();
  }

  public IrFunction function() {
    return new IrFunction(LLVMGetBasicBlockParent(ref));
  }

  public List<Instruction> instructions() {
    return Native.walk(
        LLVMGetFirstInstruction(ref), LLVM::LLVMGetNextInstruction, Instruction::new);
  }

  public List<Instruction> phis() {
    List<Instruction> phis = new ArrayList<>();
    for (LLVMValueRef next = LLVMGetFirstInstruction(ref);
        next != null && LLVMGetInstructionOpcode(next) == LLVMPHI;
        next = LLVMGetNextInstruction(next)) {
      phis.add(new Instruction(next));
    }
    return phis;
  }

  public Instruction terminator() {
    return new Instruction(LLVMGetBasicBlockTerminator(ref));
  }

  /** Returns the targets of the terminator; of a conditional branch, the true one first. */
  public List<Block> successors() {
    LLVMValueRef terminator = terminator().ref;
    return Native.indexed(
        LLVMGetNumSuccessors(terminator), index -> new Block(LLVMGetSuccessor(terminator, index)));
  }

  public List<Block> predecessors() {
    List<Block> predecessors = new ArrayList<>();
    for (Value user : new Value(LLVMBasicBlockAsValue(ref)).users()) {
      if (user instanceof Instruction terminator) {
        predecessors.add(terminator.block());
      }
    }
    return predecessors;
  }

  /** Redirects this block's edges. The phis of both targets are left to the caller. */
  public void replaceSuccessor(Block from, Block to) {
    List<Block> successors = successors();
    for (int i = 0; i < successors.size(); i++) {
      if (successors.get(i).equals(from)) {
        LLVMSetSuccessor(terminator().ref, i, to.ref);
      }
    }
  }

  /** Adds an empty block, laid out just before this one. */
  Block addBlockBefore() {
    return new Block(LLVMInsertBasicBlockInContext(function().contextRef(), ref, name()));
  }

  @Override
  public String toString() {
    return name();
  }
}
