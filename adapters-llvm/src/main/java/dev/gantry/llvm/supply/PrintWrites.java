package dev.gantry.llvm.supply;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Supplied;
import dev.gantry.domain.print.PrintBuffer;
import dev.gantry.domain.print.PrintBuffer.Item;
import dev.gantry.domain.print.PrintFormat;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Structured;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Turns a kernel's calls to {@code printf} into writes to a {@link PrintBuffer}. */
final class PrintWrites {
  /** A string is cut at this many bytes, which a tag can count. */
  private static final long LONGEST_TEXT = 1 << 20;

  /** Some words of a record, and the code that writes them from an address on. */
  private record Part(Value words, Consumer<Value> write) {}

  private final Value buffer;
  private final Builder builder;
  private final Type word;
  private final Instruction barriersPassed;
  private final List<Bytes> texts = new ArrayList<>();

  private PrintWrites(IrFunction kernel, Value buffer, Builder builder) {
    this.buffer = buffer;
    this.builder = builder;
    word = builder.context().integer(Integer.SIZE);
    barriersPassed = builder.atStart(kernel.entry()).variable(word);
    builder.after(barriersPassed).store(word.zero(), barriersPassed);
  }

  /** Takes a kernel whose callees neither print nor wait at a barrier. */
  static Supplied.Output lower(IrFunction kernel, Value buffer, Builder builder) {
    var writes = new PrintWrites(kernel, buffer, builder);
    barriersIn(builder.module()).stream()
        .flatMap(barrier -> barrier.calls().stream())
        .filter(call -> call.block().function().equals(kernel))
        .forEach(writes::countBarrier);
    PrintCall.allIn(kernel).forEach(writes::replace);
    return new Supplied.Output(writes.texts);
  }

  static List<IrFunction> barriersIn(IrModule module) {
    return module.functions().stream()
        .filter(function -> PortableIr.sourceName(function.name()).matches("(work_group_)?barrier"))
        .filter(IrFunction::isDeclaration)
        .toList();
  }

  private void countBarrier(Instruction barrier) {
    builder.before(barrier).store(builder.add(builder.load(barriersPassed), 1), barriersPassed);
  }

  private void replace(PrintCall print) {
    Instruction call = print.call();
    Block rest = call.block();
    Block head = builder.splitBefore(call);
    head.terminator().erase();
    builder.before(call).atEnd(head);
    List<Part> parts = partsOf(print);
    Value length =
        parts.stream()
            .map(Part::words)
            .reduce(word.constant(PrintBuffer.HEADER_WORDS), builder::add);
    Value capacity = aligned(builder.load(word, at(buffer, PrintBuffer.CAPACITY)));
    Value start = reserve(length, capacity);
    Value fits = builder.compare(Comparison.UNSIGNED_AT_MOST, builder.add(start, length), capacity);
    Structured.when(
        builder,
        fits,
        () -> {
          Value next = at(at(buffer, PrintBuffer.RECORDS), start);
          store(List.of(length, builder.load(barriersPassed), workItem()), next);
          next = at(next, PrintBuffer.HEADER_WORDS);
          for (Part part : parts) {
            part.write().accept(next);
            next = at(next, part.words());
          }
        });
    if (call.isUsed()) {
      call.replaceUsesWith(builder.select(fits, print.success(), call.type().constant(-1)));
    }
    builder.jump(rest);
    call.erase();
  }

  /** A buffer that is full is not added to, so that its count cannot wrap around. */
  private Value reserve(Value length, Value capacity) {
    Value used = at(buffer, PrintBuffer.USED);
    Value seen = aligned(builder.load(word, used));
    return Structured.choose(
        builder,
        builder.compare(Comparison.UNSIGNED_AT_MOST, seen, capacity),
        word,
        () -> builder.atomicAdd(used, length),
        () -> seen);
  }

  /** With a format that is not known, the pointers to constants are taken for strings. */
  private List<Part> partsOf(PrintCall print) {
    Optional<Set<Integer>> strings =
        print.knownFormat(builder.module()).map(PrintFormat::stringArguments);
    List<Part> parts = new ArrayList<>(List.of(text(print.format())));
    for (Value argument : print.arguments()) {
      boolean string =
          argument.type().isPointer()
              && strings
                  .map(positions -> positions.contains(parts.size() - 1))
                  .orElseGet(
                      () ->
                          argument.type().addressSpace() == PortableIr.CONSTANT_SPACE
                              || PrintCall.knownText(argument, builder.module()).isPresent());
      parts.add(string ? text(argument) : number(argument));
    }
    return parts;
  }

  private Part text(Value pointer) {
    return PrintCall.knownText(pointer, builder.module())
        .map(
            known -> {
              if (!texts.contains(known)) {
                texts.add(known);
              }
              return words(List.of(word.constant(Item.KNOWN_TEXT.tag(texts.indexOf(known)))));
            })
        .orElseGet(() -> copiedText(pointer));
  }

  private Part copiedText(Value pointer) {
    Instruction counted = builder.variable(word);
    Structured.repeat(
        builder,
        word.zero(),
        index -> {
          builder.store(index, counted);
          return builder.add(index, 1);
        },
        next ->
            builder.and(
                builder.compare(Comparison.NOT_EQUAL, character(pointer, builder.load(counted)), 0),
                builder.compare(Comparison.UNSIGNED_LESS, next, LONGEST_TEXT)));
    Value length = builder.load(counted);
    Value words = builder.add(length, 1);
    return new Part(
        words,
        address -> {
          Value count = builder.binary(Opcode.SHL, length, PrintBuffer.ITEM_BITS);
          store(List.of(builder.add(count, Item.TEXT.tag(0))), address);
          Structured.when(
              builder,
              builder.compare(Comparison.NOT_EQUAL, length, 0),
              () ->
                  Structured.count(
                      builder,
                      length,
                      1,
                      index ->
                          store(List.of(character(pointer, index)), at(at(address, 1), index))));
        });
  }

  private Value character(Value text, Value index) {
    Value address = builder.advance(text, builder.resize(index, Long.SIZE, false));
    return builder.resize(
        builder.load(builder.context().integer(Byte.SIZE), address), Integer.SIZE, false);
  }

  /** C passes a float as a double, which not every device has. */
  private Part number(Value argument) {
    Value value =
        argument.opcode() == Opcode.FP_EXT
            ? argument.operand(0)
            : argument.type().isPointer() ? builder.toInteger(argument) : argument;
    Type type = value.type();
    if (!type.element().isScalar()) {
      return words(List.of(word.constant(Item.INTS.tag(0))));
    }
    int bits =
        (int) Math.min(builder.module().layout().size(type.element()) * Byte.SIZE, Long.SIZE);
    List<Value> words =
        new ArrayList<>(List.of(word.constant(itemFor(type.element(), bits).tag(type.length()))));
    for (int index = 0; index < type.length(); index++) {
      Value component = type.isVector() ? builder.member(value, index) : value;
      if (component.type().isFloating()) {
        component = builder.cast(Opcode.BITCAST, component, builder.context().integer(bits));
      }
      words.add(builder.resize(component, Integer.SIZE, false));
      if (bits == Long.SIZE) {
        words.add(
            builder.resize(
                builder.binary(Opcode.LSHR, component, Integer.SIZE), Integer.SIZE, false));
      }
    }
    return words(words);
  }

  private static Item itemFor(Type component, int bits) {
    return switch (bits) {
      case Byte.SIZE -> Item.BYTES;
      case Short.SIZE -> component.isFloating() ? Item.HALVES : Item.SHORTS;
      case Integer.SIZE -> component.isFloating() ? Item.FLOATS : Item.INTS;
      default -> component.isFloating() ? Item.DOUBLES : Item.LONGS;
    };
  }

  private Value workItem() {
    IrModule module = builder.module();
    Type size = builder.context().integer((int) module.layout().size(buffer.type()) * Byte.SIZE);
    IrFunction id = module.declare("_Z20get_global_linear_idv", size.function(List.of()));
    id.adoptPortableConvention();
    return builder.resize(builder.call(id, List.of()), Integer.SIZE, false);
  }

  private Part words(List<Value> values) {
    return new Part(word.constant(values.size()), address -> store(values, address));
  }

  private void store(List<Value> values, Value address) {
    for (int index = 0; index < values.size(); index++) {
      aligned(builder.store(values.get(index), at(address, index)));
    }
  }

  private Value at(Value address, int words) {
    return builder.advance(address, (long) words * Integer.BYTES);
  }

  private Value at(Value address, Value words) {
    return builder.advance(address, builder.resize(words, Long.SIZE, false), Integer.BYTES);
  }

  private static Instruction aligned(Instruction access) {
    access.setAlignment(Integer.BYTES);
    return access;
  }
}
