package dev.gantry.opencl;

import dev.gantry.domain.Bytes;

/**
 * What the cache holds of a program.
 *
 * @param mayDivide false if no kernel of it can divide by zero
 */
record StoredProgram(Bytes binary, boolean mayDivide) {
  static StoredProgram decode(Bytes stored) {
    return new StoredProgram(stored.slice(1, stored.size()), stored.buffer().get(0) != 0);
  }

  Bytes encode() {
    return Bytes.copyOf(new byte[] {(byte) (mayDivide ? 1 : 0)}).concat(binary);
  }
}
