package dev.gantry.jit;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Values that native code has stored by key. Past the limit, those used longest ago go. */
final class MemoCache {
  private record Entry(Bytes value, long tag) {}

  private final LinkedHashMap<Bytes, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
  private long limit;
  private long size;

  MemoCache(long limit) {
    this.limit = limit;
  }

  synchronized Optional<Bytes> get(Bytes key) {
    return Optional.ofNullable(entries.get(key)).map(Entry::value);
  }

  /**
   * A value that is too large by itself replaces the key's old one, and pushes out nothing else.
   */
  synchronized void put(Bytes key, Bytes value, long tag) {
    remove(key);
    if (fits((long) key.size() + value.size())) {
      entries.put(key, new Entry(value, tag));
      size += (long) key.size() + value.size();
      trim();
    }
  }

  synchronized void evict(long tag) {
    entries.entrySet().stream()
        .filter(entry -> entry.getValue().tag() == tag)
        .map(Map.Entry::getKey)
        .toList()
        .forEach(this::remove);
  }

  synchronized void setLimit(long bytes) {
    if (bytes < 0) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "the limit of the memoisation cache cannot be negative");
    }
    limit = bytes;
    trim();
  }

  synchronized long size() {
    return size;
  }

  synchronized void clear() {
    entries.clear();
    size = 0;
  }

  private boolean fits(long bytes) {
    return bytes <= limit;
  }

  private void trim() {
    while (!fits(size)) {
      remove(entries.firstEntry().getKey());
    }
  }

  private void remove(Bytes key) {
    Entry removed = entries.remove(key);
    size -= removed == null ? 0 : (long) key.size() + removed.value().size();
  }
}
