package dev.gantry.llvm.ir;

import static java.util.Objects.requireNonNull;

import org.bytedeco.javacpp.Pointer;
import org.jspecify.annotations.Nullable;

/** A reference to an LLVM object. Two handles are equal when they refer to the same one. */
abstract class Handle<R extends Pointer> {
  final R ref;

  Handle(R ref) {
    this.ref = requireNonNull(ref);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Handle<?> handle && handle.ref.address() == ref.address();
  }

  @Override
  public final int hashCode() {
    return Long.hashCode(ref.address() >>> 3);
  }
}
