package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.check.Check;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Structured;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Emits each instruction for the rows of a gang, by the means that suit its kind. */
final class Widener {
  /** Emits an instruction for one row, with at least one lane active. */
  private interface RowCode {
    Value emit(int row, Value mask);
  }

  private final Emission emission;
  private final Builder builder;
  private final Masks masks;
  private final Arithmetic arithmetic;
  private final Locations locations;
  private final Loads loads;
  private final Stores stores;
  private final Atomics atomics;
  private final Checks checks;

  Widener(Emission emission) {
    this.emission = emission;
    builder = emission.builder();
    masks = emission.masks();
    arithmetic = new Arithmetic(emission);
    locations = new Locations(emission);
    loads = new Loads(emission, locations);
    stores = new Stores(emission, locations);
    atomics = new Atomics(emission, locations);
    checks = new Checks(emission, locations);
  }

  /** Takes the mask of each row. Some row has an active lane. */
  void emit(Instruction instruction, List<Value> active) {
    Optional<Marker> marker = Marker.of(instruction);
    if (marker.isPresent()) {
      emitMarker(marker.get(), instruction, active);
      return;
    }
    switch (instruction.opcode()) {
      case LOAD -> masked(instruction, active, (row, mask) -> loads.emit(instruction, row, mask));
      case STORE -> masked(instruction, active, (row, mask) -> stores.emit(instruction, row, mask));
      case ATOMIC_UPDATE, COMPARE_EXCHANGE ->
          masked(instruction, active, (row, mask) -> atomics.emit(instruction, row, mask));
      case ELEMENT_POINTER -> unmasked(instruction, row -> locations.pointers(instruction, row));
      default -> {
        if (arithmetic.canEmit(instruction)) {
          unmasked(instruction, row -> arithmetic.emit(instruction, row));
        } else {
          masked(
              instruction,
              active,
              (row, mask) ->
                  emission.shapes().of(instruction).isUniform()
                      ? emission.copy(instruction, input -> emission.values().get(input, row))
                      : emission.replicate(instruction, row, mask));
        }
      }
    }
  }

  private void emitMarker(Marker marker, Instruction call, List<Value> active) {
    switch (marker) {
      case CHECK -> masked(call, active, (row, mask) -> checks.emit(Check.of(call), row, mask));
      case PREFETCH ->
          IntStream.range(0, emission.rowsOf(call))
              .forEach(row -> loads.prefetch(call.operand(0), row));
      case STOP_CHECK -> emission.surroundings().stopIfAsked();
      case FAIL ->
          eachActiveRow(
              emission.gang().rows(),
              active,
              (row, mask) -> checks.fail(call.operand(0), row, mask));
      default ->
          unmasked(
              call,
              row ->
                  emission
                      .surroundings()
                      .bind(
                          marker,
                          call.type(),
                          call.inputs().stream()
                              .map(input -> emission.values().get(input, row))
                              .toList(),
                          row));
    }
  }

  private void unmasked(Instruction instruction, IntFunction<Value> code) {
    for (int row = 0; row < emission.rowsOf(instruction); row++) {
      emission.values().define(instruction, row, code.apply(row));
    }
  }

  private void masked(Instruction instruction, List<Value> active, RowCode code) {
    int rows = emission.rowsOf(instruction);
    if (!instruction.isUsed()) {
      eachActiveRow(rows, active, code);
    } else if (rows == 1 || masks.isEveryLane(active.getFirst())) {
      unmasked(instruction, row -> code.emit(row, masks.union(active)));
    } else {
      Type type = emission.values().typeOf(instruction);
      unmasked(
          instruction,
          row ->
              Structured.choose(
                  builder,
                  masks.any(List.of(active.get(row))),
                  type,
                  () -> code.emit(row, active.get(row)),
                  type::zero));
    }
  }

  private void eachActiveRow(int rows, List<Value> active, RowCode code) {
    IntStream.range(0, rows)
        .forEach(
            row -> {
              if (rows == 1 || masks.isEveryLane(active.getFirst())) {
                code.emit(row, masks.union(active));
              } else {
                Structured.when(
                    builder,
                    masks.any(List.of(active.get(row))),
                    () -> code.emit(row, active.get(row)));
              }
            });
  }
}
