package dev.gantry.llvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.Bytes;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Context;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Llvm;
import dev.gantry.llvm.toolchain.Toolchain;
import org.junit.jupiter.api.AutoClose;

/**
 * Gives tests a function made from a few lines of IR, in which {@code %x} and {@code %y} are ids.
 */
public abstract class WithIr {
  static {
    Llvm.load(Toolchain.libraries());
  }

  @AutoClose private final Context context = new Context();
  protected IrModule module;
  protected IrFunction function;

  protected final void parse(String body) {
    module =
        context.parse(
            Bytes.utf8(
                """
        declare i32 @"gantry.marker.LOCAL_ID test"(i32, i64)
        define void @f(ptr %%p, i32 %%n, i1 %%flag) {
        entry:
          %%x = call i32 @"gantry.marker.LOCAL_ID test"(i32 0, i64 64)
          %%y = call i32 @"gantry.marker.LOCAL_ID test"(i32 1, i64 4)
          %s
        }"""
                    .formatted(body.replace(';', '\n'))),
            "test.ll");
    assertThat(module.problems()).isEmpty();
    function = module.function("f").orElseThrow();
  }

  protected final Instruction value(String name) {
    return function.instructions().stream()
        .filter(instruction -> instruction.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  protected final Block block(String name) {
    return function.blocks().stream()
        .filter(block -> block.name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
