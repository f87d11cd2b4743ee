package dev.gantry.metal;

import dev.gantry.OnDeviceContract;
import dev.gantry.standin.AroundClass;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The Metal device keeps the contract, and the runtime's rules, on the stand-in. */
final class StandInMetalContractTest extends OnDeviceContract {
  private static StandInMetal metal;

  @RegisterExtension
  static final AroundClass RULES = new AroundClass(() -> metal = new StandInMetal());

  StandInMetalContractTest() {
    super("metal", binder -> binder.bind(Frameworks.class).toInstance(() -> metal.symbols()));
  }
}
