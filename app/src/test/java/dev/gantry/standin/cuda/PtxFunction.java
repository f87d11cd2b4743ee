package dev.gantry.standin.cuda;

import dev.gantry.domain.binary.Alignment;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A function of PTX, with each instruction made into an action on a thread. */
final class PtxFunction {
  private static final Pattern LABEL = Pattern.compile("^[\\s{}]*(?:([\\w$]+):(?!:))?");
  private static final Pattern INSTRUCTION =
      Pattern.compile("(?:@(!?)(\\S+)\\s+)?(\\S+)\\s*(.*)", Pattern.DOTALL);
  private static final Pattern OPERAND = Pattern.compile("\\{[^}]*}|\\([^)]*\\)|[^,\\s]+");
  private static final Pattern SPECIAL = Pattern.compile("%(tid|ntid|ctaid|nctaid)\\.([xyz])");
  private static final Pattern THREAD_LIMIT = Pattern.compile("\\.(?:max|req)ntid\\s+(\\d+)");

  final String name;
  final boolean isEntry;
  final List<Consumer<PtxThread>> code = new ArrayList<>();
  final List<PtxProgram.Variable> parameters = new ArrayList<>();
  final List<PtxProgram.Variable> results = new ArrayList<>();
  final Map<String, Integer> registers = new HashMap<>();
  int frameSize;
  int sharedSize;
  int maxThreads = StandInDevice.MAX_THREADS;

  private final PtxProgram program;
  private final Map<String, Integer> labels = new HashMap<>();
  private final Map<String, PtxProgram.Variable> frame = new HashMap<>();

  PtxFunction(PtxProgram program, String name, boolean isEntry) {
    this.program = program;
    this.name = name;
    this.isEntry = isEntry;
  }

  void parse(String resultList, String parameterList, String directives, String body) {
    PtxProgram.DECLARATION
        .matcher(parameterList)
        .results()
        .forEach(found -> parameters.add(declare(found)));
    PtxProgram.DECLARATION
        .matcher(resultList)
        .results()
        .forEach(found -> results.add(declare(found)));
    THREAD_LIMIT
        .matcher(directives)
        .results()
        .forEach(limit -> maxThreads = Integer.parseInt(limit.group(1)));
    for (String statement : (body + "ret").split(";", -1)) {
      String rest = statement;
      for (Matcher label = LABEL.matcher(rest);
          label.find() && label.end() > 0;
          label = LABEL.matcher(rest)) {
        labels.put(label.group(1), code.size());
        rest = rest.substring(label.end());
      }
      Matcher parts = INSTRUCTION.matcher(rest.strip());
      if (rest.startsWith(".local") || rest.startsWith(".param")) {
        PtxProgram.DECLARATION.matcher(rest).results().forEach(this::declare);
      } else if (!rest.startsWith(".") && parts.matches()) {
        code.add(
            guarded(
                parts.group(1),
                parts.group(2),
                actionOf(
                    List.of(parts.group(3).split("\\.")),
                    OPERAND.matcher(parts.group(4)).results().map(MatchResult::group).toList())));
      }
    }
  }

  private PtxProgram.Variable declare(MatchResult declaration) {
    var variable = new PtxProgram.Variable(frameSize, PtxProgram.sizeOf(declaration));
    frameSize = Alignment.roundUp(frameSize + variable.size(), 16);
    frame.put(declaration.group(5), variable);
    return variable;
  }

  private Consumer<PtxThread> guarded(
      String negation, String predicate, Consumer<PtxThread> action) {
    if (predicate == null) {
      return action;
    }
    int register = register(predicate);
    return thread -> {
      if (((thread.registers[register] & 1) != 0) == negation.isEmpty()) {
        action.accept(thread);
      }
    };
  }

  private Consumer<PtxThread> actionOf(List<String> words, List<String> operands) {
    return switch (words.getFirst()) {
      case "bra" -> thread -> thread.next = labels.get(operands.getFirst());
      case "ret", "exit" -> PtxThread::leave;
      case "membar", "fence" -> _ -> {};
      case "bar", "barrier" ->
          words.contains("warp")
              ? inWarp(words, List.of("_", operands.getFirst()))
              : thread -> thread.waits = true;
      case "shfl", "vote", "activemask" -> inWarp(words, operands);
      case "trap" ->
          _ -> {
            throw Refusal.Code.LAUNCH_FAILED.error();
          };
      case "call" -> call(operands);
      case "ld", "st" -> access(words, operands);
      case "atom" -> atomic(words, operands);
      default ->
          words.getFirst().equals("mov") && operands.toString().contains("{")
              ? repack(words, operands)
              : compute(words, operands);
    };
  }

  private Consumer<PtxThread> inWarp(List<String> words, List<String> operands) {
    var exchange =
        new PtxExchange(
            words,
            register(operands.getFirst()),
            operands.stream().skip(1).map(this::operand).toList());
    return thread -> thread.exchange = exchange;
  }

  private Consumer<PtxThread> call(List<String> operands) {
    int callee = operands.getFirst().startsWith("(") ? 1 : 0;
    List<PtxProgram.Variable> returned =
        namesIn(callee == 1 ? operands.getFirst() : "").stream().map(frame::get).toList();
    List<PtxProgram.Variable> passed =
        operands.stream()
            .skip(callee + 1)
            .flatMap(list -> namesIn(list).stream())
            .map(frame::get)
            .toList();
    return thread -> thread.enter(program.function(operands.get(callee)), passed, returned);
  }

  private Consumer<PtxThread> access(List<String> words, List<String> operands) {
    boolean loads = words.getFirst().equals("ld");
    PtxType type = PtxType.of(words.getLast());
    ToLongFunction<PtxThread> address = operand(operands.get(loads ? 1 : 0));
    List<String> names = namesIn(operands.get(loads ? 0 : 1));
    List<ToLongFunction<PtxThread>> values = names.stream().map(this::operand).toList();
    int[] targets = names.stream().mapToInt(this::register).toArray();
    String space = spaceIn(words);
    return thread -> {
      MemorySegment memory =
          thread.at(space, address.applyAsLong(thread), type.bytes() * targets.length);
      for (int i = 0; i < targets.length; i++) {
        if (loads) {
          thread.registers[targets[i]] = type.read(memory, i);
        } else {
          type.write(memory, i, values.get(i).applyAsLong(thread));
        }
      }
    };
  }

  private Consumer<PtxThread> atomic(List<String> words, List<String> operands) {
    PtxType type = PtxType.of(words.getLast());
    String name =
        words.stream()
            .filter(word -> word.matches("add|and|or|xor|min|max|exch|cas"))
            .findFirst()
            .orElse("atom");
    PtxOperation operation = PtxOperation.of(List.of(name, words.getLast()));
    int target = register(operands.getFirst());
    List<ToLongFunction<PtxThread>> inputs = inputsOf(operands);
    String space = spaceIn(words);
    return thread -> {
      MemorySegment memory = thread.at(space, inputs.getFirst().applyAsLong(thread), type.bytes());
      long old = type.read(memory, 0);
      type.write(
          memory,
          0,
          operation.apply(
              old, inputs.get(1).applyAsLong(thread), inputs.get(2).applyAsLong(thread)));
      thread.registers[target] = old;
    };
  }

  private Consumer<PtxThread> repack(List<String> words, List<String> operands) {
    List<String> targets = namesIn(operands.getFirst());
    int[] into = targets.stream().mapToInt(this::register).toArray();
    List<ToLongFunction<PtxThread>> parts =
        namesIn(operands.get(1)).stream().map(this::operand).toList();
    int bits = PtxType.of(words.getLast()).bits();
    var part = new PtxType('u', bits / parts.size());
    return thread -> {
      long whole = 0;
      for (int i = 0; i < parts.size(); i++) {
        whole |= part.narrow(parts.get(i).applyAsLong(thread)) << (i * part.bits());
      }
      for (int i = 0; i < into.length; i++) {
        thread.registers[into[i]] = whole >>> (i * bits / into.length);
      }
    };
  }

  private Consumer<PtxThread> compute(List<String> words, List<String> operands) {
    PtxOperation operation = PtxOperation.of(words);
    int target = register(operands.getFirst());
    List<ToLongFunction<PtxThread>> inputs = inputsOf(operands);
    return thread ->
        thread.registers[target] =
            operation.apply(
                inputs.get(0).applyAsLong(thread),
                inputs.get(1).applyAsLong(thread),
                inputs.get(2).applyAsLong(thread));
  }

  private List<ToLongFunction<PtxThread>> inputsOf(List<String> operands) {
    return Stream.concat(operands.stream().skip(1), Stream.of("0", "0", "0"))
        .map(this::operand)
        .toList();
  }

  private ToLongFunction<PtxThread> operand(String written) {
    String text = written.replaceAll("[\\[\\]]", "");
    int plus = text.indexOf('+');
    if (plus > 0) {
      ToLongFunction<PtxThread> base = operand(text.substring(0, plus));
      long offset = PtxProgram.literal(text.substring(plus + 1));
      return thread -> base.applyAsLong(thread) + offset;
    }
    Matcher special = SPECIAL.matcher(text);
    if (special.matches()) {
      int which = List.of("tid", "ntid", "ctaid", "nctaid").indexOf(special.group(1));
      int axis = special.group(2).charAt(0) - 'x';
      return thread -> thread.place.get(which).get(axis);
    }
    PtxProgram.Variable own = frame.get(text);
    if (own != null) {
      return thread -> thread.frame + own.address();
    }
    Long constant =
        text.matches("-?\\d\\w*")
            ? Long.valueOf(PtxProgram.literal(text))
            : program.addressOf(text).orElse(null);
    int register = register(text);
    return constant != null ? _ -> constant : thread -> thread.registers[register];
  }

  private int register(String text) {
    registers.putIfAbsent(text, registers.size());
    return registers.get(text);
  }

  private static String spaceIn(List<String> words) {
    return words.stream()
        .filter(word -> word.matches("global|const|shared|local|param"))
        .findFirst()
        .orElse("");
  }

  private static List<String> namesIn(String list) {
    return Stream.of(list.split("[{}(),\\s]+")).filter(word -> !word.isEmpty()).toList();
  }
}
