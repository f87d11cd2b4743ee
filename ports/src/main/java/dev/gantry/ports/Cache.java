package dev.gantry.ports;

import dev.gantry.domain.Bytes;
import java.util.Optional;

/** Stores build results under content keys. It may forget an entry, but never alters one. */
public interface Cache {
  /** Returns what was last put under a key, which is a hexadecimal digest. */
  Optional<Bytes> get(String key);

  /** Stores an entry if it can. A full or read-only store is not an error. */
  void put(String key, Bytes entry);
}
