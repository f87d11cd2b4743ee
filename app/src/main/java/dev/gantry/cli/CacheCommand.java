package dev.gantry.cli;

import dev.gantry.cache.DiskCache;
import dev.gantry.domain.ErrorCode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code gantry cache}. */
@Command(name = "cache", description = "Show or empty the cache of compiled code.")
final class CacheCommand extends Subcommand {
  @Parameters(paramLabel = "info|clear", description = "What to do.")
  String action = "";

  @Override
  public void run() {
    DiskCache cache = DiskCache.forUser();
    switch (action) {
      case "clear" -> cache.clear();
      case "info" -> {}
      default ->
          throw ErrorCode.INVALID_ARGUMENT.error(
              "the cache command takes info or clear, not '" + action + "'");
    }
    DiskCache.Usage usage = cache.usage();
    out()
        .println(
            usage.folder()
                + ": "
                + usage.entries()
                + " entries, "
                + usage.bytes()
                + " bytes of at most "
                + usage.capacity());
  }
}
