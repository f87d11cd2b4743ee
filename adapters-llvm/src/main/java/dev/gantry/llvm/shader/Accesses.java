package dev.gantry.llvm.shader;

import static java.util.stream.Collectors.joining;

import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Loads and stores. A value moves in pieces that its alignment and its region allow, and is put
 * together from their bits.
 *
 * @param coherent whether work-items pass data to each other through device memory
 */
record Accesses(
    Code code,
    Integers integers,
    Values values,
    Places places,
    DataLayout layout,
    boolean coherent) {
  private static final int WIDEST = 16;

  /** Some integers that one GLSL expression reads or writes. */
  private record Piece(
      List<Form> forms, Supplier<List<Scalar>> read, Consumer<List<Scalar>> write) {}

  /** Loads into variables, which stay undefined if the pointer is in no region. */
  void load(Instruction load, List<Scalar> results) {
    places.inEachRegion(
        load.address(),
        region -> {
          Iterator<Scalar> result = results.iterator();
          for (Layouts.Chunk chunk : Layouts.chunksOf(load.type(), layout)) {
            List<Scalar> bits =
                piecesOf(load, chunk, region).stream()
                    .flatMap(piece -> piece.read.get().stream())
                    .toList();
            integers
                .regroup(bits, chunk.forms())
                .forEach(scalar -> code.assign(result.next(), scalar));
          }
        });
  }

  void store(Instruction store) {
    List<Scalar> stored = values.of(store.operand(0));
    places.inEachRegion(
        store.address(),
        region -> {
          Iterator<Scalar> source = stored.iterator();
          for (Layouts.Chunk chunk : Layouts.chunksOf(store.accessType(), layout)) {
            List<Piece> pieces = piecesOf(store, chunk, region);
            Iterator<Scalar> bits =
                integers
                    .regroup(
                        next(source, chunk.forms()),
                        pieces.stream().flatMap(piece -> piece.forms.stream()).toList())
                    .iterator();
            pieces.forEach(piece -> piece.write.accept(next(bits, piece.forms)));
          }
        });
  }

  private List<Piece> piecesOf(Instruction access, Layouts.Chunk chunk, Region region) {
    List<Piece> pieces = new ArrayList<>();
    long end = chunk.offset() + chunk.size();
    for (long offset = chunk.offset(); offset < end; ) {
      int size = Layouts.pieceAt(offset, end - offset, access.alignment());
      if (region instanceof Region.Array array) {
        size = Math.min(size, places.unitOf(array));
        pieces.add(piece(places.inArray(array, access.address(), offset, size)));
      } else {
        size = Math.min(size, WIDEST);
        pieces.add(
            onDevice(
                access,
                offset,
                size,
                chunk.forms().getFirst().bits() >= Long.SIZE ? Long.BYTES : Integer.BYTES));
      }
      offset += size;
    }
    return pieces;
  }

  private Piece piece(Cell cell) {
    return new Piece(
        List.of(cell.field()),
        () -> List.of(cell.read(integers)),
        bits -> cell.write(bits.getFirst(), integers));
  }

  private Piece onDevice(Instruction access, long offset, int size, int lane) {
    Scalar address = integers.binary(Opcode.ADD, values.scalar(access.address()), offset);
    String qualifier = !access.isPlainAccess() ? "volatile" : coherent ? "coherent" : "";
    if (size <= lane) {
      String place = places.onDevice(address, ArrayVariables.typeOf(size, code), size, qualifier);
      return piece(new Cell(place, size, null, Form.integer(size * Byte.SIZE), true));
    }
    int lanes = size / lane;
    Form form = Form.integer(lane * Byte.SIZE);
    String type = (lane == Long.BYTES ? "u64vec" : "uvec") + lanes;
    String place = places.onDevice(address, type, size, qualifier);
    return new Piece(
        Collections.nCopies(lanes, form),
        () -> {
          String vector = code.variable(type);
          code.assign(vector, place);
          return IntStream.range(0, lanes)
              .mapToObj(index -> new Scalar(form, vector + "." + "xyzw".charAt(index)))
              .toList();
        },
        bits ->
            code.assign(
                place, bits.stream().map(Scalar::text).collect(joining(", ", type + "(", ")"))));
  }

  private static List<Scalar> next(Iterator<Scalar> scalars, List<Form> forms) {
    return Stream.generate(scalars::next).limit(forms.size()).toList();
  }
}
