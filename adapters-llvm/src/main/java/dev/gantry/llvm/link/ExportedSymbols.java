package dev.gantry.llvm.link;

import dev.gantry.domain.DataType;
import dev.gantry.domain.Export;
import dev.gantry.domain.FunctionType;
import dev.gantry.domain.Identifiers;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.NativeType;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.SymbolType;
import dev.gantry.llvm.ir.Attribute;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.SourceType;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Lists what a linked program offers, with types from its debug information, or else from its IR.
 */
final class ExportedSymbols {
  private final IrModule program;

  ExportedSymbols(IrModule program) {
    this.program = program;
  }

  /** Kernels are listed apart, and what Gantry generated for them is not the user's. */
  static List<Export> of(IrModule program, List<KernelSignature> kernels) {
    Set<String> kernelNames =
        kernels.stream().map(KernelSignature::name).collect(Collectors.toSet());
    var types = new ExportedSymbols(program);
    return program.symbols().stream()
        .filter(
            symbol ->
                !symbol.isDeclaration()
                    && symbol.isExported()
                    && !kernelNames.contains(symbol.name())
                    && !symbol.name().matches("llvm\\..*|gantry_(entry|layout)_.*"))
        .map(
            symbol ->
                switch (symbol) {
                  case IrFunction function ->
                      new Export(function.name(), true, types.ofFunction(function));
                  case GlobalVariable variable ->
                      new Export(variable.name(), false, types.ofVariable(variable));
                })
        .toList();
  }

  FunctionType ofFunction(IrFunction function) {
    List<Value> parameters = function.parameters();
    List<NativeType> types =
        new ArrayList<>(List.of(fromIr(function.resultType(), function::hasOnResult)));
    for (Value parameter : parameters) {
      int position = types.size() - 1;
      NativeType type =
          fromIr(parameter.type(), attribute -> function.hasOnParameter(position, attribute));
      types.add(
          type.isPointer()
              ? new NativeType(
                  NativeType.Kind.POINTER,
                  Signatures.accessedType(parameter, program)
                      .flatMap(DataType::scalar)
                      .orElse(null),
                  false)
              : type);
    }
    List<NativeType> declared =
        SourceType.signatureOf(function).stream().map(ExportedSymbols::fromSource).toList();
    if (declared.contains(NativeType.OTHER)) {
      // A small struct travels as numbers, which the IR alone would pass off as the parameters.
      types.set(0, NativeType.OTHER);
    }
    for (int i = 0;
        i < Math.min(types.size(), declared.size()) && !declared.contains(NativeType.OTHER);
        i++) {
      if (declared.get(i).kind() == types.get(i).kind()
          && declared.get(i).asNumber().sharesBitsWith(types.get(i).asNumber())) {
        types.set(i, declared.get(i));
      }
    }
    return new FunctionType(
        types.getFirst(),
        types.subList(1, types.size()),
        parameters.stream()
            .map(Value::name)
            .map(name -> Identifiers.isValid(name) ? name : "")
            .toList(),
        function.isVariadic());
  }

  private SymbolType ofVariable(GlobalVariable variable) {
    Type element = variable.valueType();
    while (element.isArray()) {
      element = element.member(0);
    }
    boolean array = variable.valueType().isArray();
    return new SymbolType.Variable(
        fromIr(element, attribute -> array && attribute == Attribute.ZERO_EXTENDED),
        array,
        variable.isReadOnly(),
        program.layout().size(variable.valueType()));
  }

  /** IR keeps the signedness of narrow integers only. */
  private static NativeType fromIr(Type type, Predicate<Attribute> has) {
    if (type.isPointer()) {
      return has.test(Attribute.BY_VALUE) || has.test(Attribute.STRUCT_RESULT)
          ? NativeType.OTHER
          : NativeType.POINTER;
    }
    boolean unsigned = has.test(Attribute.ZERO_EXTENDED);
    return switch (type.toString()) {
      case "void" -> NativeType.VOID;
      case "i1" -> NativeType.BOOL;
      case "i8" -> NativeType.of(unsigned ? ScalarType.UCHAR : ScalarType.CHAR);
      case "i16" -> NativeType.of(unsigned ? ScalarType.USHORT : ScalarType.SHORT);
      case "i32" -> NativeType.of(ScalarType.INT);
      case "i64" -> NativeType.of(ScalarType.LONG);
      case "float" -> NativeType.of(ScalarType.FLOAT);
      case "double" -> NativeType.of(ScalarType.DOUBLE);
      default -> NativeType.OTHER;
    };
  }

  private static NativeType fromSource(Optional<SourceType> declared) {
    return declared
        .flatMap(SourceType::resolved)
        .map(
            type ->
                type.isPointer()
                    ? new NativeType(
                        NativeType.Kind.POINTER,
                        type.base()
                            .flatMap(SourceType::resolved)
                            .flatMap(ExportedSymbols::numberOf)
                            .orElse(null),
                        type.base().filter(SourceType::isConstant).isPresent())
                    : type.basicName().equals("_Bool")
                        ? NativeType.BOOL
                        : numberOf(type).map(NativeType::of).orElse(NativeType.OTHER))
        .orElse(NativeType.VOID);
  }

  private static Optional<ScalarType> numberOf(SourceType type) {
    String name = type.basicName();
    if (name.equals("float") || name.equals("double")) {
      return ScalarType.named(name);
    }
    return name.matches(".*\\b(char|short|int|long)")
        ? ScalarType.of(
            name.contains("unsigned") ? ScalarType.Family.UNSIGNED : ScalarType.Family.SIGNED,
            type.byteSize())
        : Optional.empty();
  }
}
