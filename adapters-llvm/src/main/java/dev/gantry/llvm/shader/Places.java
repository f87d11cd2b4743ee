package dev.gantry.llvm.shader;

import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Names the memory that a pointer points to, in each region where that may be. */
final class Places {
  private final Code code;
  private final Integers integers;
  private final Values values;
  private final Regions regions;
  private final ArrayVariables arrays;
  private final DataLayout layout;
  private final Set<String> references = new TreeSet<>();

  Places(Code code, Values values, Regions regions, ArrayVariables arrays, DataLayout layout) {
    this.code = code;
    this.values = values;
    this.regions = regions;
    this.arrays = arrays;
    this.layout = layout;
    integers = new Integers(code);
  }

  /** Writes an access for each region of a pointer, and picks among them by the pointer's tag. */
  void inEachRegion(Value pointer, Consumer<Region> access) {
    List<Region> possible = regions.of(pointer);
    if (possible.size() <= 1) {
      possible.forEach(access);
      return;
    }
    Scalar tag = code.let(Form.INT, "uint(" + values.scalar(pointer) + " >> 32)");
    List<String> elsewhere = new ArrayList<>();
    for (Region region : possible) {
      if (region instanceof Region.Array array) {
        code.when(tag + " == " + Form.INT.constant(array.tag()), () -> access.accept(region));
        elsewhere.add(tag + " != " + Form.INT.constant(array.tag()));
      } else {
        code.when(String.join(" && ", elsewhere), () -> access.accept(region));
      }
    }
  }

  int unitOf(Region.Array array) {
    return arrays.unitOf(array);
  }

  /** Returns some aligned bytes of an array, which are no more than its unit. */
  Cell inArray(Region.Array array, Value pointer, long offset, int size) {
    int unit = arrays.unitOf(array);
    int exponent = Integer.numberOfTrailingZeros(unit);
    Address address =
        regions.isInOneArray(pointer)
            ? Address.of(pointer, layout)
            : new Address(pointer, List.of(), 0);
    long constant = address.constant() + offset;
    boolean fromStart = array.bytes().isPresent() && regions.ofObject(address.root()).isPresent();
    Scalar start =
        fromStart
            ? Form.INT.constant(0)
            : integers.resize(values.scalar(address.root()), Form.INT, false);
    Scalar index;
    Scalar shift = null;
    if (size == unit
        && constant % unit == 0
        && address.terms().stream().allMatch(term -> term.scale() % unit == 0)) {
      Scalar first = fromStart ? start : integers.binary(Opcode.LSHR, start, exponent);
      index = integers.binary(Opcode.ADD, values.plusTerms(first, address, unit), constant / unit);
    } else {
      Scalar bytes = integers.binary(Opcode.ADD, values.plusTerms(start, address, 1), constant);
      index = integers.binary(Opcode.LSHR, bytes, exponent);
      shift =
          size == unit ? null : code.let(Form.INT, "(" + bytes + " & " + (unit - 1) + "u) * 8u");
    }
    // GLSL refuses a literal index outside its array, even in code that never runs.
    String subscript =
        Character.isDigit(index.text().charAt(0))
            ? code.let(Form.INT, index.text()).text()
            : index.text();
    return new Cell(
        arrays.nameOf(array) + "[" + subscript + "]",
        unit,
        shift,
        Form.integer(size * Byte.SIZE),
        array.shared());
  }

  /** Returns a value of a GLSL type at a device address. The qualifier may be empty. */
  String onDevice(Scalar address, String type, int size, String qualifier) {
    String name = qualifier + (qualifier.isEmpty() ? "" : "_") + type + "_at";
    references.add(
        "layout(buffer_reference, buffer_reference_align = "
            + size
            + ", std430) "
            + (qualifier.isEmpty() ? "" : qualifier + " ")
            + "buffer "
            + name
            + " { "
            + type
            + " value; };\n");
    return name + "(" + address + ").value";
  }

  /** Returns the declarations that {@link #onDevice} relies on. */
  Set<String> references() {
    return references;
  }
}
