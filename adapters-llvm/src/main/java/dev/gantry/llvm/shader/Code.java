package dev.gantry.llvm.shader;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.SourceLocation;
import dev.gantry.domain.shader.ShaderAbi;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** The text of one GLSL function. Its variables are declared at its top, so no scope hides one. */
final class Code {
  private static final int NAMES_PER_LINE = 16;

  /** Lavapipe ignores the conditions beyond a depth of 80. */
  private static final int MAX_DEPTH = 72;

  private final boolean exact;
  private final Map<String, List<String>> variablesByType = new TreeMap<>();
  private final StringBuilder prologue = new StringBuilder();
  private final StringBuilder body = new StringBuilder();
  private final Map<ShaderAbi.Feature, SourceLocation> needs =
      new EnumMap<>(ShaderAbi.Feature.class);
  private SourceLocation location = SourceLocation.UNKNOWN;
  private boolean loops;
  private int variables;
  private int depth = 1;

  /** With {@code exact}, the driver may neither fuse nor reorder floating-point arithmetic. */
  Code(boolean exact) {
    this.exact = exact;
  }

  /** Notes the source line of what follows. An unknown one leaves the last. */
  void at(SourceLocation line) {
    if (line.isKnown()) {
      location = line;
      needs.replaceAll((_, first) -> first.isKnown() ? first : line);
    }
  }

  SourceLocation location() {
    return location;
  }

  void need(ShaderAbi.Feature feature) {
    needs.putIfAbsent(feature, location);
  }

  Map<ShaderAbi.Feature, SourceLocation> needs() {
    return needs;
  }

  Scalar variable(Form form) {
    if (form.equals(Form.DOUBLE)) {
      need(ShaderAbi.Feature.DOUBLES);
    }
    return new Scalar(form, variable((form.floating() && exact ? "precise " : "") + form.glsl()));
  }

  String variable(String type) {
    String name = "v" + variables++;
    variablesByType.computeIfAbsent(type, _ -> new ArrayList<>()).add(name);
    return name;
  }

  /** Computes an expression here. */
  Scalar let(Form form, String expression) {
    Scalar result = variable(form);
    assign(result, expression);
    return result;
  }

  /** Computes an expression once, before everything else. */
  Scalar letAtStart(Form form, String expression) {
    Scalar result = variable(form);
    declare(result + " = " + expression + ";");
    return result;
  }

  /** Adds a line before the body. */
  void declare(String line) {
    prologue.append("  ").append(line).append('\n');
  }

  Scalar call(Form result, String function, Object... arguments) {
    return let(
        result,
        Stream.of(arguments).map(Object::toString).collect(joining(", ", function + "(", ")")));
  }

  Scalar select(Object condition, Scalar whenTrue, Scalar whenFalse) {
    return let(whenTrue.form(), condition + " ? " + whenTrue + " : " + whenFalse);
  }

  void assign(Object variable, Object value) {
    line(variable + " = " + value + ";");
  }

  void line(String text) {
    body.repeat("  ", depth).append(text).append('\n');
  }

  void when(Object condition, Runnable then) {
    block("if (" + condition + ")", then);
  }

  void either(Object condition, Runnable whenTrue, Runnable whenFalse) {
    when(condition, whenTrue);
    int before = body.length();
    block("else", whenFalse);
    if (body.length() - before < 4 * depth + 10) {
      body.setLength(before);
    }
  }

  void loop(Runnable content) {
    loops = true;
    block("for (;;)", content);
  }

  boolean hasLoops() {
    return loops;
  }

  String function(String name) {
    var text = new StringBuilder("void " + name + "() {\n");
    variablesByType.forEach(
        (type, names) ->
            names.stream()
                .gather(Gatherers.windowFixed(NAMES_PER_LINE))
                .forEach(some -> text.append("  " + type + " " + String.join(", ", some) + ";\n")));
    return text.append(prologue).append(body).append("}\n").toString();
  }

  private void block(String head, Runnable content) {
    if (depth > MAX_DEPTH) {
      throw new Untranslatable("loops and branches that nest over " + MAX_DEPTH + " deep");
    }
    line(head + " {");
    depth++;
    content.run();
    depth--;
    line("}");
  }
}
