package dev.gantry.llvm.ir;

import static org.bytedeco.llvm.global.LLVM.LLVMArrayType2;
import static org.bytedeco.llvm.global.LLVM.LLVMArrayTypeKind;
import static org.bytedeco.llvm.global.LLVM.LLVMConstInt;
import static org.bytedeco.llvm.global.LLVM.LLVMConstNull;
import static org.bytedeco.llvm.global.LLVM.LLVMConstReal;
import static org.bytedeco.llvm.global.LLVM.LLVMConstVector;
import static org.bytedeco.llvm.global.LLVM.LLVMCountStructElementTypes;
import static org.bytedeco.llvm.global.LLVM.LLVMDoubleTypeKind;
import static org.bytedeco.llvm.global.LLVM.LLVMFloatTypeKind;
import static org.bytedeco.llvm.global.LLVM.LLVMFunctionType;
import static org.bytedeco.llvm.global.LLVM.LLVMGetArrayLength2;
import static org.bytedeco.llvm.global.LLVM.LLVMGetElementType;
import static org.bytedeco.llvm.global.LLVM.LLVMGetIntTypeWidth;
import static org.bytedeco.llvm.global.LLVM.LLVMGetPointerAddressSpace;
import static org.bytedeco.llvm.global.LLVM.LLVMGetPoison;
import static org.bytedeco.llvm.global.LLVM.LLVMGetTypeKind;
import static org.bytedeco.llvm.global.LLVM.LLVMGetVectorSize;
import static org.bytedeco.llvm.global.LLVM.LLVMHalfTypeKind;
import static org.bytedeco.llvm.global.LLVM.LLVMIntegerTypeKind;
import static org.bytedeco.llvm.global.LLVM.LLVMPointerTypeKind;
import static org.bytedeco.llvm.global.LLVM.LLVMPrintTypeToString;
import static org.bytedeco.llvm.global.LLVM.LLVMStructGetTypeAtIndex;
import static org.bytedeco.llvm.global.LLVM.LLVMStructTypeInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMStructTypeKind;
import static org.bytedeco.llvm.global.LLVM.LLVMTypeIsSized;
import static org.bytedeco.llvm.global.LLVM.LLVMVectorType;
import static org.bytedeco.llvm.global.LLVM.LLVMVectorTypeKind;
import static org.bytedeco.llvm.global.LLVM.LLVMVoidTypeKind;

import java.util.Collections;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;

/** A type of the IR. */
public final class Type extends Handle<LLVMTypeRef> {
  private final int kind;

  Type(LLVMTypeRef ref) {
    super(ref);
    kind = LLVMGetTypeKind(ref);
  }

  public boolean isVoid() {
    return kind == LLVMVoidTypeKind;
  }

  public boolean isInteger() {
    return kind == LLVMIntegerTypeKind;
  }

  public boolean isBoolean() {
    return isInteger() && bits() == 1;
  }

  public boolean isFloating() {
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind || kind == LLVMHalfTypeKind;
  }

  public boolean isPointer() {
    return kind == LLVMPointerTypeKind;
  }

  /** Whether this is a number or a pointer, which can be the element of a vector. */
  public boolean isScalar() {
    return isInteger() || isFloating() || isPointer();
  }

  public boolean isVector() {
    return kind == LLVMVectorTypeKind;
  }

  public boolean isArray() {
    return kind == LLVMArrayTypeKind;
  }

  public boolean isStruct() {
    return kind == LLVMStructTypeKind;
  }

  public boolean isSized() {
    return LLVMTypeIsSized(ref) != 0;
  }

  /** Returns the width of an integer type. */
  public int bits() {
    return LLVMGetIntTypeWidth(ref);
  }

  public int addressSpace() {
    return LLVMGetPointerAddressSpace(ref);
  }

  /** Returns how many members a vector, an array or a struct has; other types count as one. */
  public int length() {
    if (isVector()) {
      return LLVMGetVectorSize(ref);
    }
    return isArray()
        ? (int) LLVMGetArrayLength2(ref)
        : isStruct() ? LLVMCountStructElementTypes(ref) : 1;
  }

  /** Returns the type of a member of a vector, an array or a struct. */
  public Type member(int index) {
    return new Type(isStruct() ? LLVMStructGetTypeAtIndex(ref, index) : LLVMGetElementType(ref));
  }

  /** Returns a vector's element type, or else this type. */
  public Type element() {
    return isVector() ? member(0) : this;
  }

  public Type vector(int length) {
    return new Type(LLVMVectorType(ref, length));
  }

  /** Returns a type with as many lanes as this one, and another element. */
  public Type withElement(Type element) {
    return isVector() ? element.vector(length()) : element;
  }

  public Type array(long length) {
    return new Type(LLVMArrayType2(ref, length));
  }

  public static Type struct(Context context, List<Type> members) {
    return new Type(
        Native.withArray(
            members, types -> LLVMStructTypeInContext(context.ref, types, members.size(), 0)));
  }

  /** Returns the type of a function that returns this type. */
  public Type function(List<Type> parameters) {
    return new Type(
        Native.withArray(parameters, types -> LLVMFunctionType(ref, types, parameters.size(), 0)));
  }

  /** Returns an integer or floating-point constant; for a vector, in every lane. */
  public Value constant(long value) {
    if (element().isFloating()) {
      return constant((double) value);
    }
    return splat(Value.of(LLVMConstInt(element().ref, value, 1)));
  }

  public Value constant(double value) {
    return splat(Value.of(LLVMConstReal(element().ref, value)));
  }

  /** Returns a constant vector of integers, given by lane. */
  public Value constants(IntToLongFunction lane) {
    Type element = element();
    return vectorOf(Native.indexed(length(), index -> element.constant(lane.applyAsLong(index))));
  }

  public Value zero() {
    return Value.of(LLVMConstNull(ref));
  }

  public Value poison() {
    return Value.of(LLVMGetPoison(ref));
  }

  private Value splat(Value element) {
    return isVector() ? vectorOf(Collections.nCopies(length(), element)) : element;
  }

  private static Value vectorOf(List<Value> lanes) {
    return Value.of(Native.withArray(lanes, values -> LLVMConstVector(values, lanes.size())));
  }

  @Override
  public String toString() {
    return Native.take(LLVMPrintTypeToString(ref));
  }
}
