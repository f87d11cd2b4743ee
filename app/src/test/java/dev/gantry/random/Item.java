package dev.gantry.random;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** One work-item of a random kernel, as the Java reference runs it. */
@SuppressWarnings(
    "ArrayRecordComponent") // The records share mutable arrays, and are never compared.
final class Item {
  /** The buffers of a launch. */
  record Memory(
      int[] in,
      byte[] bytes,
      int[] out,
      byte[] marks,
      AtomicIntegerArray counters,
      byte[] records) {}

  /** What the work-items of one group share. */
  record Group(int number, AtomicIntegerArray tile, Phaser barrier) {}

  final Memory memory;
  final Group group;
  final int id;
  final int[] globalId;
  final int localId;
  final int[] variables = new int[RandomKernel.VARIABLES];
  final int[] array = new int[RandomKernel.ARRAY];

  /** The two private structs, and then the variables of other widths, laid out as a third. */
  final byte[] records = new byte[3 * Fields.RECORD];

  final Map<String, Integer> counters = new HashMap<>();

  /** The label that it is on its way to. */
  String heading = "";

  Item(Memory memory, Group group, int id, int[] globalId, int localId) {
    this.memory = memory;
    this.group = group;
    this.id = id;
    this.globalId = globalId;
    this.localId = localId;
  }
}
