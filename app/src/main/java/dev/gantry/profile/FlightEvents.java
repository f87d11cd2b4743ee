package dev.gantry.profile;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/** The events of JDK Flight Recorder. */
@SuppressWarnings("UnusedVariable") // The recorder reads the fields.
final class FlightEvents {
  @Category("Gantry")
  @StackTrace(false)
  abstract static class Timed extends Event {
    @Label("Time")
    @Description("For queued work, whose event has no duration, the time that the device measured")
    @Timespan
    long time;
  }

  @Name("dev.gantry.Compile")
  @Label("Build Step")
  static final class Compile extends Timed {
    @Label("Step")
    String step = "";

    @Label("Files")
    String files = "";
  }

  @Name("dev.gantry.Copy")
  @Label("Copy")
  static final class Copy extends Timed {
    @Label("Operation")
    String operation = "";

    @Label("Device")
    String device = "";

    @Label("Size")
    @DataAmount
    long bytes;
  }

  @Name("dev.gantry.Launch")
  @Label("Launch")
  static final class Launch extends Timed {
    @Label("Kernel")
    String kernel = "";

    @Label("Device")
    String device = "";

    @Label("Work-items")
    long workItems;
  }

  private static final List<Event> PROBES = List.of(new Compile(), new Copy(), new Launch());

  private FlightEvents() {}

  static boolean areEnabled() {
    return PROBES.get(0).isEnabled() || PROBES.get(1).isEnabled() || PROBES.get(2).isEnabled();
  }

  /** Begins an event, and returns what commits it with its time. */
  static Consumer<Duration> begin(Activity activity) {
    Timed event = eventOf(activity);
    event.begin();
    return time -> {
      event.time = time.toNanos();
      event.commit();
    };
  }

  private static Timed eventOf(Activity activity) {
    return switch (activity.kind()) {
      case COMPILE -> {
        var event = new Compile();
        event.step = activity.name();
        event.files = activity.place();
        yield event;
      }
      case COPY -> {
        var event = new Copy();
        event.operation = activity.name();
        event.device = activity.place();
        event.bytes = activity.size();
        yield event;
      }
      case LAUNCH -> {
        var event = new Launch();
        event.kernel = activity.name();
        event.device = activity.place();
        event.workItems = activity.size();
        yield event;
      }
    };
  }
}
