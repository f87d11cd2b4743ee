package dev.gantry.cache;

import dev.gantry.domain.Bytes;
import dev.gantry.ports.Cache;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.Optional;

/** Keeps the most recently used entries of another cache in memory. */
public final class MemoryCache implements Cache {
  private static final long CAPACITY = 64L << 20;

  private final Cache behind;
  private final LinkedHashMap<String, Bytes> entries = new LinkedHashMap<>(16, 0.75f, true);
  private long size;

  public MemoryCache(Cache behind) {
    this.behind = behind;
  }

  @Override
  public Optional<Bytes> get(String key) {
    return recall(key).or(() -> behind.get(key).map(entry -> remember(key, entry)));
  }

  @Override
  public void put(String key, Bytes entry) {
    behind.put(key, remember(key, entry));
  }

  private synchronized Optional<Bytes> recall(String key) {
    return Optional.ofNullable(entries.get(key));
  }

  private synchronized Bytes remember(String key, Bytes entry) {
    size += entry.size() - Objects.requireNonNullElse(entries.put(key, entry), Bytes.EMPTY).size();
    while (size > CAPACITY) {
      size -= entries.pollFirstEntry().getValue().size();
    }
    return entry;
  }
}
