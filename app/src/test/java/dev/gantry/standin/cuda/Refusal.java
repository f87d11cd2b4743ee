package dev.gantry.standin.cuda;

/**
 * An error that the stand-in returns. Unless it is one that a caller cannot foresee, it is noted.
 */
final class Refusal extends RuntimeException {
  /** The driver's result codes. */
  enum Code {
    INVALID_VALUE(1),
    OUT_OF_MEMORY(2),
    NOT_INITIALIZED(3),
    NO_DEVICE(100),
    INVALID_CONTEXT(201),
    NO_BINARY_FOR_GPU(209),
    INVALID_PTX(218),
    UNSUPPORTED_PTX_VERSION(222),
    INVALID_HANDLE(400),
    NOT_FOUND(500),
    NOT_READY(600),
    ILLEGAL_ADDRESS(700),
    MISALIGNED_ADDRESS(716),
    LAUNCH_FAILED(719),
    STREAM_CAPTURE_UNSUPPORTED(900),
    UNKNOWN(999);

    final int number;

    Code(int number) {
      this.number = number;
    }

    /** Returns an error that a correct caller can get. */
    Refusal error() {
      return new Refusal(this, null);
    }

    void unless(boolean holds, String rule) {
      if (!holds) {
        throw new Refusal(this, rule);
      }
    }
  }

  final Code code;

  private Refusal(Code code, String brokenRule) {
    super(brokenRule);
    this.code = code;
  }
}
