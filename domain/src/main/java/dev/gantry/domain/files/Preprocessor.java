package dev.gantry.domain.files;

import java.util.regex.Pattern;

/** What a cache must know about the C preprocessor. */
public final class Preprocessor {
  private static final Pattern UNTRACKABLE =
      Pattern.compile("__has_include|__has_embed|#\\s*embed|__(DATE|TIME|TIMESTAMP)__");

  private Preprocessor() {}

  /** Tells whether a text can change its meaning while no file that it includes does. */
  public static boolean isUntrackable(String text) {
    return UNTRACKABLE.matcher(text).find();
  }
}
