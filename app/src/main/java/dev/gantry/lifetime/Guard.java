package dev.gantry.lifetime;

import java.util.List;

/** Keeps resources open while work uses them. */
public interface Guard {
  /** Holds them until {@link #release}, or else holds none and throws, if one is closed. */
  void acquire();

  void release();

  /** Returns a guard of all that some guards hold. Using it allocates nothing. */
  static Guard all(List<? extends Guard> guards) {
    Guard[] each = guards.toArray(Guard[]::new);
    return new Guard() {
      @Override
      public void acquire() {
        int held = 0;
        try {
          for (; held < each.length; held++) {
            each[held].acquire();
          }
        } catch (RuntimeException e) {
          release(held);
          throw e;
        }
      }

      @Override
      public void release() {
        release(each.length);
      }

      private void release(int count) {
        for (int i = 0; i < count; i++) {
          each[i].release();
        }
      }
    };
  }
}
