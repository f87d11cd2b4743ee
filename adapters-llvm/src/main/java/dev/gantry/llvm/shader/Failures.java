package dev.gantry.llvm.shader;

import dev.gantry.domain.SourceLocation;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.domain.shader.ShaderKernel;
import dev.gantry.domain.shader.ShaderStatus;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.check.Check;
import dev.gantry.llvm.check.Texts;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import dev.gantry.ports.entry.AccessSite;
import dev.gantry.ports.entry.ObjectLabel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Bounds checks and traps. A work-item that fails notes why, makes no more accesses, and leaves its
 * loops, but goes on to the end, since others may wait for it at a barrier.
 */
final class Failures {
  private static final String ALIVE = "alive";

  private record Sized(GlobalVariable label, Scalar size) {}

  private final Code code;
  private final Values values;
  private final LaunchFields fields;
  private final Places places;
  private final boolean possible;

  /** The numbers of the objects whose size needs no noting, which costs in each turn of a loop. */
  private final Map<Sized, Scalar> fixedSizes = new LinkedHashMap<>();

  private final List<ShaderKernel.Site> sites = new ArrayList<>();
  private final List<ShaderKernel.MemoryObject> objects = new ArrayList<>();

  Failures(
      Code code,
      IrModule module,
      IrFunction kernel,
      Values values,
      LaunchFields fields,
      Places places) {
    this.code = code;
    this.values = values;
    this.fields = fields;
    this.places = places;
    module.variables().stream().filter(Texts::isText).forEach(this::number);
    possible =
        kernel.instructions(Opcode.CALL).stream()
            .anyMatch(call -> Marker.CHECK.marks(call) || isTrap(call));

    code.declare("bool " + ALIVE + " = true;");
    code.declare("uint failed = 0u; // the site, and above it the object");
    code.declare("uint64_t failedSize = 0ul, failedOffset = 0ul;");
  }

  static boolean isTrap(Instruction call) {
    return call.intrinsic().endsWith("trap");
  }

  void check(Check check) {
    Scalar size = values.scalar(check.bounds().size());
    Scalar offset =
        code.let(
            Form.LONG,
            values.scalar(check.address()) + " - " + values.scalar(check.bounds().base()));
    Scalar starts =
        code.let(
            Form.LONG, "%1$s < %2$sul ? 0ul : %1$s - %2$sul + 1ul".formatted(size, check.bytes()));
    Scalar fits = code.let(Form.BOOL, offset + " < " + starts);
    Value extent = check.bounds().size();
    Scalar object = values.scalar(check.bounds().label());
    if (check.bounds().label() instanceof GlobalVariable label
        && (extent.isConstant() || Marker.ARGUMENT_SIZE.marks(extent))) {
      object =
          fixedSizes.computeIfAbsent(
              new Sized(label, size), _ -> addObject(Texts.contentOf(label)));
    } else {
      note("failedSize", size);
    }
    note("failed", "uint(" + values.scalar(check.site()) + ") | uint(" + object + ") << 16");
    note("failedOffset", offset);
    code.assign(ALIVE, ALIVE + " && " + fits);
  }

  void trap(Instruction call) {
    String reason = String.join("", call.annotation(PortableIr.TRAP_REASON));
    sites.add(new ShaderKernel.Site(ShaderKernel.Action.TRAP, code.location(), reason));
    note("failed", sites.size() + "u");
    code.assign(ALIVE, false);
  }

  void unlessFailed(Runnable access) {
    if (possible) {
      code.when(ALIVE, access);
    } else {
      access.run();
    }
  }

  /** Writes a loop's second exit, at which its results are dropped. See NEVER in header.glsl. */
  void leaveLoopIfFailed(List<Scalar> results) {
    if (possible || !results.isEmpty()) {
      code.when(
          possible ? "NEVER || !" + ALIVE : "NEVER",
          () -> {
            results.forEach(result -> code.assign(result, result.form().constant(0)));
            code.assign(ALIVE, false);
            code.line("break;");
          });
    }
  }

  /**
   * Writes the status, a word at a time, unless another work-item has begun to. Lavapipe pays for
   * each access even where no lane makes it, and most for an atomic, so there the last one wins.
   */
  void report() {
    if (Math.max(sites.size(), objects.size()) >= Character.MAX_VALUE) {
      throw new Untranslatable("over 65,534 checked lines or objects");
    }
    if (code.hasLoops()) {
      detectCutLoops();
    } else if (!possible) {
      return;
    }
    code.when(
        "!" + ALIVE,
        () -> {
          fixedSizes.forEach(
              (sized, object) ->
                  code.line(
                      "if (failed >> 16 == %s) failedSize = %s;".formatted(object, sized.size)));
          Scalar at = code.let(Form.INT, "0u");
          code.loop(() -> writeWord(at));
        });
  }

  List<ShaderKernel.Site> sites() {
    return sites;
  }

  List<ShaderKernel.MemoryObject> objects() {
    return objects;
  }

  /**
   * The driver counts iterations over all loops, and once past its limit runs each body just once.
   * So one more loop, whose count it cannot foresee, tells whether any was cut. It has a few turns
   * to spare, as the driver may do one ahead.
   */
  private void detectCutLoops() {
    sites.add(new ShaderKernel.Site(ShaderKernel.Action.LOOP, SourceLocation.UNKNOWN));
    code.when(
        "LAVAPIPE != 0u",
        () -> {
          Scalar turns = code.let(Form.INT, "4u + HIDDEN_ZERO");
          Scalar count = code.let(Form.INT, "0u");
          code.line("do " + count + "++; while (" + count + " < " + turns + ");");
          code.line(
              "if (%s != %s) { %s = false; failed = %su; }"
                  .formatted(count, turns, ALIVE, sites.size()));
        });
  }

  private void writeWord(Scalar at) {
    Scalar word = code.let(Form.INT, "0u");
    for (ShaderStatus field : ShaderStatus.values()) {
      Scalar whole = code.call(Form.LONG, "uint64_t", valueOf(field));
      for (int half = 0; half < 2; half++) {
        int offset = field.offset() + half * Integer.BYTES;
        code.line(
            "if (%s == %su) %s = unpackUint2x32(%s)[%s];".formatted(at, offset, word, whole, half));
      }
    }
    Scalar address = code.let(Form.LONG, fields.whole(ShaderAbi.Fact.STATUS, 0) + " + " + at);
    String place = places.onDevice(address, "uint", Integer.BYTES, "volatile");
    code.line("if (LAVAPIPE != 0u) " + place + " = " + word + ";");
    code.line("else if (atomicCompSwap(" + place + ", 0u, " + word + ") != 0u) break;");
    int end = ShaderStatus.values().length * Long.BYTES;
    code.line("if ((%s += 4u) == %su + HIDDEN_ZERO) break;".formatted(at, end));
  }

  private String valueOf(ShaderStatus field) {
    return switch (field) {
      case SITE -> "failed & 0xffffu";
      case OBJECT -> "failed >> 16";
      case OBJECT_SIZE -> "failedSize";
      case OFFSET -> "failedOffset";
      case ID_X -> globalId(0);
      case ID_Y -> globalId(1);
      case ID_Z -> globalId(2);
    };
  }

  private String globalId(int axis) {
    return fields.whole(ShaderAbi.Fact.FIRST_ID, axis) + " + gl_GlobalInvocationID[" + axis + "]";
  }

  /** Each check overwrites the note, until one has failed. */
  private void note(String variable, Object value) {
    code.line("if (" + ALIVE + ") " + variable + " = " + value + ";");
  }

  /** The address of a text becomes its number in the status. */
  private void number(GlobalVariable variable) {
    String text = Texts.contentOf(variable);
    if (Character.isDigit(text.charAt(0))) {
      values.define(variable, List.of(addObject(text)));
    } else {
      AccessSite site = AccessSite.parse(text);
      sites.add(
          new ShaderKernel.Site(
              site.write() ? ShaderKernel.Action.WRITE : ShaderKernel.Action.READ,
              site.lines().getFirst()));
      values.define(variable, List.of(Form.LONG.constant(sites.size())));
    }
  }

  private Scalar addObject(String text) {
    ObjectLabel label = ObjectLabel.parse(text);
    objects.add(new ShaderKernel.MemoryObject(label.description(), label.elementSize()));
    return Form.LONG.constant(objects.size() - 1);
  }
}
