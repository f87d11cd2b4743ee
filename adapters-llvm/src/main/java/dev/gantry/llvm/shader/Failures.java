package dev.gantry.llvm.shader;

import dev.gantry.domain.SourceLocation;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.domain.shader.ShaderKernel;
import dev.gantry.domain.shader.ShaderStatus;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.check.Check;
import dev.gantry.llvm.check.Texts;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.ports.entry.AccessSite;
import dev.gantry.ports.entry.ObjectLabel;
import java.util.ArrayList;
import java.util.List;

/**
 * Bounds checks and traps. A work-item that fails notes why, makes no more accesses, and leaves its
 * loops, but goes on to the end, since others may wait for it at a barrier.
 */
final class Failures {
  private static final String ALIVE = "alive";

  private final Code code;
  private final Values values;
  private final LaunchFields fields;
  private final Places places;
  private final boolean possible;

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
    code.declare("uint failedSite = 0u, failedObject = 0u;");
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
            Form.LONG,
            size
                + " < "
                + check.bytes()
                + "ul ? 0ul : "
                + size
                + " - "
                + (check.bytes() - 1)
                + "ul");
    Scalar fits = code.let(Form.BOOL, offset + " < " + starts);
    note("failedSite", "uint(" + values.scalar(check.site()) + ")");
    note("failedObject", "uint(" + values.scalar(check.bounds().label()) + ")");
    note("failedSize", size);
    note("failedOffset", offset);
    code.assign(ALIVE, ALIVE + " && " + fits);
  }

  void trap() {
    sites.add(new ShaderKernel.Site(ShaderKernel.Action.TRAP, code.location()));
    note("failedSite", sites.size() + "u");
    code.assign(ALIVE, false);
  }

  void unlessFailed(Runnable access) {
    if (possible) {
      code.when(ALIVE, access);
    } else {
      access.run();
    }
  }

  void leaveLoopIfFailed() {
    if (possible) {
      code.line("if (!" + ALIVE + ") break;");
    }
  }

  /**
   * Writes the status. One atomic in a loop does it, as drivers that run work-items in SIMD lanes
   * pay for each store, also where no lane performs it.
   */
  void report() {
    if (code.hasLoops()) {
      detectCutLoops();
    } else if (!possible) {
      return;
    }
    code.when(
        "!" + ALIVE,
        () -> {
          Scalar index = code.let(Form.INT, "0u");
          code.loop(
              () -> {
                Scalar whole = Form.LONG.constant(0);
                for (ShaderStatus field : ShaderStatus.values()) {
                  whole =
                      code.select(
                          index + " >= " + field.offset() + "u",
                          code.call(Form.LONG, "uint64_t", valueOf(field)),
                          whole);
                }
                Scalar address =
                    code.let(Form.LONG, fields.whole(ShaderAbi.Fact.STATUS, 0) + " + " + index);
                String word = "uint(" + whole + " >> (" + index + " & 4u) * 8u)";
                Scalar old =
                    code.call(
                        Form.INT,
                        "atomicCompSwap",
                        places.onDevice(address, "uint", Integer.BYTES, "volatile"),
                        "0u",
                        word);
                code.line(index + " += 4u;");
                code.line(
                    "if ("
                        + old
                        + " != 0u || "
                        + index
                        + " == "
                        + ShaderStatus.values().length * Long.BYTES
                        + "u) break;");
              });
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
   * So one more loop, whose count it cannot foresee, tells whether any was cut.
   */
  private void detectCutLoops() {
    sites.add(new ShaderKernel.Site(ShaderKernel.Action.LOOP, SourceLocation.UNKNOWN));
    code.when(
        "LIMITED_LOOPS != 0u",
        () -> {
          Scalar two =
              code.let(Form.INT, "2u + (" + fields.word(ShaderAbi.Fact.STATUS, 0, 0) + " & 1u)");
          Scalar count = code.let(Form.INT, "0u");
          code.line("do " + count + "++; while (" + count + " < " + two + ");");
          code.line(
              "if ("
                  + count
                  + " != "
                  + two
                  + ") { "
                  + ALIVE
                  + " = false; failedSite = "
                  + sites.size()
                  + "u; }");
        });
  }

  private String valueOf(ShaderStatus field) {
    return switch (field) {
      case SITE -> "failedSite";
      case OBJECT -> "failedObject";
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
      ObjectLabel label = ObjectLabel.parse(text);
      values.define(variable, List.of(Form.LONG.constant(objects.size())));
      objects.add(new ShaderKernel.MemoryObject(label.description(), label.elementSize()));
    } else {
      AccessSite site = AccessSite.parse(text);
      sites.add(
          new ShaderKernel.Site(
              site.write() ? ShaderKernel.Action.WRITE : ShaderKernel.Action.READ,
              site.lines().getFirst()));
      values.define(variable, List.of(Form.LONG.constant(sites.size())));
    }
  }
}
