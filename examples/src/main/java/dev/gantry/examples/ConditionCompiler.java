package dev.gantry.examples;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Compiles a condition on {@code x}, such as {@code x * x > 4 and x < 9}, to LLVM IR. */
final class ConditionCompiler {
  private static final Pattern TOKEN = Pattern.compile("\\d+(\\.\\d+)?|[a-z]+|\\S");

  /** The operators and their instructions, from the loosest to the tightest. */
  private static final List<Map<String, String>> LEVELS =
      List.of(
          Map.of("or", "or i1"),
          Map.of("and", "and i1"),
          Map.of("<", "fcmp olt double", ">", "fcmp ogt double", "=", "fcmp oeq double"),
          Map.of("+", "fadd double", "-", "fsub double"),
          Map.of("*", "fmul double", "/", "fdiv double"));

  private final Deque<String> tokens = new ArrayDeque<>();
  private final StringBuilder body = new StringBuilder();
  private int values;

  private ConditionCompiler(String text) {
    TOKEN.matcher(text).results().map(MatchResult::group).forEach(tokens::add);
    tokens.add("the end");
  }

  /** Returns the function {@code i1 @condition(double %x)}. Gantry checks its types. */
  static String toIr(String text) {
    var compiler = new ConditionCompiler(text);
    String result = compiler.expression(0);
    compiler.expect("the end");
    return "define internal i1 @condition(double %x) {\n"
        + compiler.body
        + "  ret i1 "
        + result
        + "\n}\n";
  }

  private String expression(int level) {
    if (level == LEVELS.size()) {
      return operand();
    }
    String left = expression(level + 1);
    while (LEVELS.get(level).containsKey(tokens.getFirst())) {
      left = emit(LEVELS.get(level).get(tokens.pop()) + " " + left + ", " + expression(level + 1));
    }
    return left;
  }

  private String operand() {
    String token = tokens.pop();
    if (Character.isDigit(token.charAt(0))) {
      return "0x" + HexFormat.of().toHexDigits(Double.doubleToLongBits(Double.parseDouble(token)));
    }
    return switch (token) {
      case "x" -> "%x";
      case "-" -> emit("fneg double " + operand());
      case "(" -> {
        String inner = expression(0);
        expect(")");
        yield inner;
      }
      default -> throw new IllegalArgumentException("expected x or a number, and found " + token);
    };
  }

  private void expect(String wanted) {
    String found = tokens.pop();
    if (!found.equals(wanted)) {
      throw new IllegalArgumentException("expected " + wanted + ", and found " + found);
    }
  }

  private String emit(String instruction) {
    String name = "%v" + values++;
    body.append("  ").append(name).append(" = ").append(instruction).append('\n');
    return name;
  }
}
