package dev.gantry.llvm.frontend;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A stretch of a CUDA C file that only the host needs, and that can be left out as a whole. */
record HostPart(Kind kind, int start, int end, List<HostPart> parts) {
  enum Kind {
    STATEMENT,
    FUNCTION,
    /** A type or a variable, which device code may turn out to need. */
    DECLARATION
  }

  private static final Pattern FOR_DEVICE =
      Pattern.compile("__attribute__\\(\\((global|device|constant|shared)\\)\\)");

  /** Leaving one of these out could change what a kernel means, and not just break it. */
  private static final Pattern MAY_SHAPE_KERNELS =
      Pattern.compile(
          "\\b(constexpr|consteval|virtual|static_assert)\\b|\\b(struct|class)\\s+[\\w:]+\\s*<|template\\s*<\\s*>");

  /** Finds the parts among the declarations of a file, a namespace or a class. */
  static List<HostPart> among(List<Syntax> scope, boolean inClass, String text) {
    List<HostPart> parts = new ArrayList<>();
    int first = 0;
    for (int i = 0; i < scope.size(); i++) {
      Syntax last = scope.get(i);
      List<Syntax> head = scope.subList(first, i);
      if (last.is("{") && opensNamespace(head)) {
        parts.addAll(among(last.inside(), false, text));
      } else if (last.is("{") && isFunction(head) && !isFollowedBy(scope, i, ",", "{", "catch")) {
        if (isForHost(text.substring(head.getFirst().start(), last.start()))) {
          parts.add(
              new HostPart(Kind.FUNCTION, head.getFirst().start(), last.end(), statementsIn(last)));
        }
      } else if (last.is(";")) {
        parts.addAll(ofDeclaration(scope.subList(first, i + 1), inClass, text));
      } else if (!last.is(":") || head.size() != 1 || !inClass) {
        continue;
      }
      first = i + 1;
    }
    return parts;
  }

  boolean overlaps(SourceLineMap.Stretch line) {
    return start < line.end() && line.start() < end;
  }

  /** A class's data members are never parts, since it would get another layout without one. */
  private static List<HostPart> ofDeclaration(
      List<Syntax> declaration, boolean inClass, String text) {
    List<Syntax> head = declaration.subList(0, declaration.size() - 1);
    List<HostPart> members =
        head.stream().anyMatch(word -> word.is("struct", "class", "union"))
            ? head.stream()
                .filter(body -> body.is("{"))
                .flatMap(body -> among(body.inside(), true, text).stream())
                .toList()
            : List.of();
    int start = declaration.getFirst().start();
    int end = declaration.getLast().end();
    boolean prototype =
        isFunction(head) && head.getLast().is("(", "const", "noexcept") && !isFunctionPointer(head);
    return (prototype || !inClass) && isForHost(text.substring(start, end))
        ? List.of(new HostPart(prototype ? Kind.FUNCTION : Kind.DECLARATION, start, end, members))
        : members;
  }

  private static List<HostPart> statementsIn(Syntax block) {
    List<HostPart> statements = new ArrayList<>();
    List<Syntax> inside = block.inside();
    int first = 0;
    for (int i = 0; i < inside.size(); i++) {
      Syntax start = inside.get(first);
      boolean ends =
          inside.get(i).is(";")
              || (inside.get(i).is("{") && start.is("{", "if", "for", "while", "switch", "try"));
      if (ends && !isFollowedBy(inside, i, "else", "catch")) {
        statements.add(
            new HostPart(
                Kind.STATEMENT,
                start.start(),
                inside.get(i).end(),
                inside.subList(first, i + 1).stream()
                    .filter(nested -> nested.is("{"))
                    .flatMap(nested -> statementsIn(nested).stream())
                    .toList()));
        first = i + 1;
      }
    }
    return statements;
  }

  private static boolean isForHost(String declaration) {
    return !FOR_DEVICE.matcher(declaration).find()
        && !MAY_SHAPE_KERNELS.matcher(declaration).find();
  }

  private static boolean opensNamespace(List<Syntax> head) {
    return head.stream().limit(2).anyMatch(word -> word.is("namespace"))
        || (head.size() == 2
            && head.getFirst().is("extern")
            && head.getLast().text().startsWith("\""));
  }

  /** Whether parameters come before any initialiser. A template's defaults are not initialisers. */
  private static boolean isFunction(List<Syntax> head) {
    int angles = 0;
    for (int i = 1; i < head.size(); i++) {
      Syntax token = head.get(i);
      Syntax before = head.get(i - 1);
      angles += token.is("<") ? 1 : token.is(">") ? -1 : 0;
      if (before.is("operator")
          || (angles == 0
              && token.is("(")
              && !before.is("__attribute__", "alignas", "decltype", "__declspec"))) {
        return true;
      }
      if (angles == 0 && token.is("=", "{")) {
        return false;
      }
    }
    return false;
  }

  private static boolean isFunctionPointer(List<Syntax> head) {
    return head.stream()
        .anyMatch(
            group ->
                group.is("(") && !group.inside().isEmpty() && group.inside().getFirst().is("*"));
  }

  private static boolean isFollowedBy(List<Syntax> tokens, int position, String... texts) {
    return position + 1 < tokens.size() && tokens.get(position + 1).is(texts);
  }
}
