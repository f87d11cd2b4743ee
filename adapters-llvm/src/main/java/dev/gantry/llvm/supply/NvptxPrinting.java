package dev.gantry.llvm.supply;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.print.PrintFormat;
import dev.gantry.domain.print.PrintFormat.Conversion;
import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Symbol;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Turns calls to {@code printf} into calls to the CUDA driver's {@code vprintf}, which takes its
 * arguments as a struct, and knows neither vectors nor all of C's modifiers.
 */
final class NvptxPrinting {
  /** The driver prints the conversions beyond this many arguments as they are spelled. */
  private static final int MAX_ARGUMENTS = 32;

  private final IrModule module;
  private final Builder builder;
  private final StringBuilder format = new StringBuilder();
  private final List<Value> arguments = new ArrayList<>();

  private NvptxPrinting(IrModule module, Builder builder) {
    this.module = module;
    this.builder = builder;
  }

  static void lower(IrModule module) {
    Builder builder = module.builder();
    for (Instruction call : PrintCall.functionIn(module).map(IrFunction::calls).orElse(List.of())) {
      var print = new PrintCall(call);
      new NvptxPrinting(module, builder.before(call)).emit(print);
      call.replaceWith(print.success());
    }
  }

  private void emit(PrintCall print) {
    Optional<PrintFormat> known = print.knownFormat(module);
    if (known.isEmpty()) {
      if (print.arguments().stream().anyMatch(argument -> argument.type().isVector())) {
        throw ErrorCode.UNSUPPORTED.error(
            print.call().location().prefix()
                + "on NVPTX, printf takes vectors only with a format that is a literal");
      }
      print.arguments().forEach(this::pass);
      call(print.format());
      return;
    }
    Deque<Value> given = new ArrayDeque<>(print.arguments());
    for (PrintFormat.Piece piece : known.get().pieces()) {
      switch (piece) {
        case PrintFormat.Literal(String text) -> format.append(text.replace("%", "%%"));
        case Conversion conversion when given.size() <= conversion.leadingArguments() ->
            format.append('%').append(conversion.spelled(conversion.modifier()));
        case Conversion conversion -> convert(conversion, given);
      }
    }
    flush();
  }

  private void convert(Conversion conversion, Deque<Value> given) {
    List<Value> fields =
        Stream.generate(given::remove).limit(conversion.leadingArguments()).toList();
    Value value = given.remove();
    for (int index = 0; index < Math.min(conversion.components(), value.type().length()); index++) {
      if (arguments.size() + fields.size() >= MAX_ARGUMENTS) {
        flush();
      }
      Value component = value.type().isVector() ? builder.member(value, index) : value;
      boolean wide = false;
      if (component.type().isInteger()) {
        int bits = conversion.integerBits(component.type().bits());
        wide = bits == Long.SIZE && conversion.specifier() != 'p';
        component =
            builder.resize(
                builder.resize(component, bits, conversion.isSigned()),
                Math.max(bits, Integer.SIZE),
                conversion.isSigned());
      }
      format.append(index > 0 ? "," : "").append(conversion.spelled(wide ? "ll" : ""));
      fields.forEach(this::pass);
      pass(component);
    }
  }

  private void pass(Value argument) {
    Type wide = module.context().doubleType();
    arguments.add(
        argument.type().isPointer()
            ? generic(argument)
            : argument.type().isFloating()
                ? builder.cast(Opcode.FP_EXT, argument, wide)
                : argument);
  }

  private void flush() {
    GlobalVariable text =
        module.addVariable(
            "gantry_format",
            module.context().string(Bytes.copyOf(format.toString().getBytes(ISO_8859_1))),
            PortableIr.CONSTANT_SPACE);
    text.makeReadOnly();
    text.setLinkage(Symbol.Linkage.INTERNAL);
    call(text);
    format.setLength(0);
    arguments.clear();
  }

  private void call(Value text) {
    Type packed = Type.struct(module.context(), arguments.stream().map(Value::type).toList());
    Instruction block = builder.variable(packed);
    block.setAlignment(Long.BYTES);
    builder.store(builder.compose(packed, arguments::get), block).setAlignment(Long.BYTES);
    Type pointer = generic(block).type();
    IrFunction vprintf =
        module.declare(
            "vprintf", module.context().integer(Integer.SIZE).function(List.of(pointer, pointer)));
    vprintf.set(BuiltinLibrary.MARK, BuiltinLibrary.MARK);
    builder.call(vprintf, List.of(generic(text), generic(block)));
  }

  private Value generic(Value pointer) {
    return builder.toAddressSpaceOf(module.context().pointer(PortableIr.GENERIC_SPACE), pointer);
  }
}
