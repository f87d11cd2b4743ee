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
  record Memory(int[] in, byte[] bytes, int[] out, byte[] marks, AtomicIntegerArray counters) {}

  /** What the work-items of one group share. */
  record Group(int number, int[] tile, Phaser barrier) {}

  final Memory memory;
  final Group group;
  final int id;
  final int[] globalId;
  final int localId;
  final int[] variables = new int[RandomKernel.VARIABLES];
  final int[] array = new int[RandomKernel.ARRAY];
  final Map<String, Integer> counters = new HashMap<>();

  Item(Memory memory, Group group, int id, int[] globalId, int localId) {
    this.memory = memory;
    this.group = group;
    this.id = id;
    this.globalId = globalId;
    this.localId = localId;
  }
}
