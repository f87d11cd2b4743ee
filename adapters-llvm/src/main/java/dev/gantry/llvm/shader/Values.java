package dev.gantry.llvm.shader;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.shader.ConstantData;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Gives each value of a kernel as scalars: the lanes of a vector, the members of a struct. */
final class Values {
  private final Code code;
  private final Integers integers;
  private final LaunchFields fields;
  private final Regions regions;
  private final ConstantPool constants;
  private final Builder folder;
  private final KernelSignature signature;
  private final List<Value> parameters;
  private final Map<Value, List<Scalar>> known = new HashMap<>();

  Values(
      Code code,
      IrModule module,
      IrFunction kernel,
      KernelSignature signature,
      LaunchFields fields,
      Regions regions) {
    this.code = code;
    this.fields = fields;
    this.regions = regions;
    this.signature = signature;
    integers = new Integers(code);
    constants = new ConstantPool(module);
    folder = module.builder();
    parameters = kernel.parameters();
  }

  List<Scalar> of(Value value) {
    List<Scalar> scalars = known.get(value);
    if (scalars == null) {
      scalars = value.isConstant() ? constant(value) : List.of(address(value));
      known.put(value, scalars);
    }
    return scalars;
  }

  /** Returns a value that is one scalar. */
  Scalar scalar(Value value) {
    return of(value).getFirst();
  }

  void define(Value value, List<Scalar> scalars) {
    known.put(value, List.copyOf(scalars));
  }

  /** Returns {@code start} plus the terms of an address, each divided by a unit. */
  Scalar plusTerms(Scalar start, Address address, int unit) {
    Scalar sum = start;
    for (Address.Term term : address.terms()) {
      Scalar index = integers.resize(scalar(term.index()), start.form(), !term.unsigned());
      sum = integers.advanced(sum, index, term.scale() / unit);
    }
    return sum;
  }

  ConstantData constantData() {
    return constants.data();
  }

  private List<Scalar> constant(Value value) {
    Type type = value.type();
    if (value.isNull() || value.isUndefined()) {
      return Form.allOf(type).stream().map(form -> literal(form, 0, 0)).toList();
    }
    if (!type.isScalar()) {
      return IntStream.range(0, type.length())
          .mapToObj(index -> folder.member(value, index))
          .flatMap(member -> of(member).stream())
          .toList();
    }
    if (type.isPointer()) {
      Address address = Address.of(value, folder.module().layout());
      return List.of(
          address.root().equals(value)
              ? address(value)
              : code.letAtStart(
                  Form.LONG,
                  scalar(address.root()) + " + " + Form.LONG.constant(address.constant())));
    }
    Form form = Form.of(type);
    return List.of(
        literal(
            form,
            constants.bitsOf(value, 0),
            form.isWide() ? constants.bitsOf(value, Long.SIZE) : 0));
  }

  private Scalar literal(Form form, long low, long high) {
    if (form.equals(Form.DOUBLE)) {
      code.need(ShaderAbi.Feature.DOUBLES);
    }
    return form.constant(low, high);
  }

  /** Returns the address of a variable, or the value of a pointer parameter. */
  private Scalar address(Value object) {
    Region region =
        regions
            .ofObject(object)
            .orElseThrow(() -> new Untranslatable("the value " + object.name()));
    int position = parameters.indexOf(object);
    if (position >= 0) {
      Scalar passed =
          fields.whole(ShaderAbi.Fact.ARGUMENT, signature.parameters().get(position).position());
      return region instanceof Region.Array pool
          ? code.letAtStart(Form.LONG, Form.LONG.constant(pool.address()) + " + " + passed)
          : passed;
    }
    return region instanceof Region.Array array
        ? Form.LONG.constant(array.address())
        : code.letAtStart(
            Form.LONG,
            fields.whole(ShaderAbi.Fact.CONSTANTS, 0)
                + " + "
                + constants.offsetOf((GlobalVariable) object)
                + "ul");
  }
}
