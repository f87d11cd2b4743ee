package dev.gantry.llvm.ir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.LLVM.LLVMCreateMemoryBufferWithMemoryRangeCopy;
import static org.bytedeco.llvm.global.LLVM.LLVMDisposeMemoryBuffer;
import static org.bytedeco.llvm.global.LLVM.LLVMDisposeMessage;
import static org.bytedeco.llvm.global.LLVM.LLVMGetBufferSize;
import static org.bytedeco.llvm.global.LLVM.LLVMGetBufferStart;

import dev.gantry.domain.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMMemoryBufferRef;
import org.jspecify.annotations.Nullable;

/** Moves strings, arrays and buffers across the C API, and frees them. */
final class Native {
  private Native() {}

  /** Reads and frees a message that LLVM allocated. */
  static String take(@Nullable BytePointer message) {
    if (message == null || message.isNull()) {
      return "";
    }
    String text = message.getString(UTF_8);
    LLVMDisposeMessage(message);
    return text;
  }

  /** Reads and frees a buffer. */
  static Bytes take(LLVMMemoryBufferRef buffer) {
    Bytes bytes = Bytes.copyOf(bytes(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)));
    LLVMDisposeMemoryBuffer(buffer);
    return bytes;
  }

  static LLVMMemoryBufferRef buffer(Bytes content, String name) {
    try (var data = new BytePointer(content.size() + 1L);
        var label = new BytePointer(name, UTF_8)) {
      return LLVMCreateMemoryBufferWithMemoryRangeCopy(
          data.put(content.toArray()), content.size(), label);
    }
  }

  /** Reads a string that LLVM owns. */
  static String text(@Nullable BytePointer start, long length) {
    return start == null ? "" : new String(bytes(start, length), UTF_8);
  }

  static int length(String text) {
    return text.getBytes(UTF_8).length;
  }

  /** Passes handles as a C array that lives for one call. */
  static <R> R withArray(
      List<? extends Handle<?>> handles, Function<PointerPointer<Pointer>, R> call) {
    try (var array = new PointerPointer<Pointer>(handles.size() + 1L)) {
      for (int i = 0; i < handles.size(); i++) {
        array.put(i, handles.get(i).ref);
      }
      return call.apply(array);
    }
  }

  /** Walks one of LLVM's linked lists into a snapshot, which is safe to edit from. */
  static <P extends Pointer, T> List<T> walk(
      @Nullable P first, UnaryOperator<P> next, Function<P, T> wrap) {
    List<T> items = new ArrayList<>();
    for (P item = first; item != null; item = next.apply(item)) {
      items.add(wrap.apply(item));
    }
    return items;
  }

  static <T> List<T> indexed(int count, IntFunction<T> item) {
    List<T> items = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      items.add(item.apply(i));
    }
    return items;
  }

  private static byte[] bytes(BytePointer start, long length) {
    byte[] bytes = new byte[Math.toIntExact(length)];
    start.get(bytes);
    return bytes;
  }
}
