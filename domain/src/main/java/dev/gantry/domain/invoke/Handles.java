package dev.gantry.domain.invoke;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;

/** Finds, composes and runs method handles. */
public final class Handles {
  private Handles() {}

  /** Returns the only method of a name that a class declares. */
  public static MethodHandle find(MethodHandles.Lookup lookup, Class<?> owner, String name) {
    try {
      return lookup.unreflect(
          Arrays.stream(owner.getDeclaredMethods())
              .filter(method -> method.getName().equals(name))
              .findFirst()
              .orElseThrow());
    } catch (IllegalAccessException e) {
      throw new LinkageError(owner + " hides " + name, e);
    }
  }

  /**
   * Returns a handle with one more parameter in front. It calls the target with the others, and
   * then, also if that throws, a clean-up with the new one.
   */
  public static MethodHandle thenAlways(MethodHandle target, Class<?> state, MethodHandle cleanUp) {
    Class<?> result = target.type().returnType();
    MethodHandle after =
        result == void.class
            ? cleanUp
            : MethodHandles.foldArguments(
                MethodHandles.dropArguments(MethodHandles.identity(result), 1, state), 1, cleanUp);
    return MethodHandles.tryFinally(
        MethodHandles.dropArguments(target, 0, state),
        MethodHandles.dropArguments(after, 0, Throwable.class));
  }

  /** Runs a handle that has no parameters, no result and no checked exceptions. */
  public static void run(MethodHandle action) {
    try {
      action.invokeExact();
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Returns, to be thrown, what came out of a handle that has no checked exceptions. */
  public static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException exception
        ? exception
        : new IllegalStateException(thrown);
  }
}
