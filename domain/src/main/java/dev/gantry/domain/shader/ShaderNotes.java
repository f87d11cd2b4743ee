package dev.gantry.domain.shader;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.SourceLocation;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Damage;
import dev.gantry.domain.binary.Manifest;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Keeps a shader's signatures and {@link ShaderKernel}s with its code, as notes: words of plain
 * text, which are comments in GLSL and MSL, and debug instructions in SPIR-V. They are found by
 * searching. Users store them, so every later release must read version 1.
 */
public final class ShaderNotes {
  private static final String VERSION = "1";
  private static final String START = "{gantry-shader-";
  private static final Pattern ANY =
      Pattern.compile("\\{gantry-(?:manifest|shader)-\\d{1,6};[\\w%.*+,:;-]*+}");
  private static final Pattern PART =
      Pattern.compile(Pattern.quote(START) + "(\\d{1,6});([\\w-]*+)}");

  /** A note must fit one SPIR-V instruction. */
  private static final int PART_LENGTH = 1 << 14;

  private ShaderNotes() {}

  /** Returns the notes for a module's kernels. */
  public static List<String> of(
      Target target, List<KernelSignature> signatures, List<ShaderKernel> kernels) {
    List<String> notes = new ArrayList<>();
    signatures.forEach(
        signature -> notes.add(new Manifest(target, List.of(signature), List.of()).format()));
    var bytes = new ByteArrayOutputStream();
    try (var out = new DataOutputStream(bytes)) {
      out.writeInt(kernels.size());
      for (ShaderKernel kernel : kernels) {
        write(kernel, out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String text = Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.toByteArray());
    for (int at = 0; at < text.length(); at += PART_LENGTH) {
      notes.add(
          START
              + VERSION
              + ";"
              + text.substring(at, Math.min(at + PART_LENGTH, text.length()))
              + "}");
    }
    return notes;
  }

  /** Returns the notes in some code, to be carried into another form of it. */
  public static List<String> in(Bytes code) {
    return ANY.matcher(code.latin1()).results().map(MatchResult::group).toList();
  }

  /** Returns notes as lines of comment, for GLSL or MSL. */
  public static String asComments(List<String> notes) {
    return notes.stream().map(note -> "// " + note + "\n").collect(joining());
  }

  /** Returns the kernels of a shader, or nothing if it was made elsewhere. */
  public static Optional<List<ShaderKernel>> kernelsOf(Image shader) {
    List<MatchResult> parts = PART.matcher(shader.content().latin1()).results().toList();
    if (parts.isEmpty()) {
      return Optional.empty();
    }
    if (!parts.getFirst().group(1).equals(VERSION)) {
      throw ErrorCode.UNSUPPORTED.error(shader.name() + " was made by a newer Gantry");
    }
    String text = parts.stream().map(part -> part.group(2)).collect(joining());
    return Optional.of(
        Damage.guard(
            shader.name(),
            "shader",
            () -> {
              ByteBuffer in = ByteBuffer.wrap(Base64.getUrlDecoder().decode(text));
              return list(in, () -> read(in));
            }));
  }

  private static void write(ShaderKernel kernel, DataOutputStream out) throws IOException {
    write(Bytes.utf8(kernel.name()), out);
    out.writeInt(kernel.index());
    out.writeLong(kernel.localBytes());
    out.writeInt(kernel.fields().size());
    for (ShaderAbi.Field field : kernel.fields()) {
      write(Bytes.utf8(field.fact().name()), out);
      out.writeInt(field.index());
      out.writeInt(field.offset());
      out.writeInt(field.size());
    }
    write(kernel.constants().content(), out);
    out.writeInt(kernel.constants().pointers().size());
    for (int pointer : kernel.constants().pointers()) {
      out.writeInt(pointer);
    }
    out.writeInt(kernel.needs().size());
    for (var need : kernel.needs().entrySet()) {
      write(need.getKey().name(), need.getValue(), out);
    }
    out.writeInt(kernel.sites().size());
    for (ShaderKernel.Site site : kernel.sites()) {
      write((site.action() + " " + site.reason()).strip(), site.location(), out);
    }
    out.writeInt(kernel.objects().size());
    for (ShaderKernel.MemoryObject object : kernel.objects()) {
      write(Bytes.utf8(object.description()), out);
      out.writeLong(object.elementSize());
    }
  }

  private static void write(String what, SourceLocation where, DataOutputStream out)
      throws IOException {
    write(Bytes.utf8(what), out);
    write(Bytes.utf8(where.file()), out);
    out.writeInt(where.line());
  }

  private static void write(Bytes bytes, DataOutputStream out) throws IOException {
    out.writeInt(bytes.size());
    out.write(bytes.toArray());
  }

  private static ShaderKernel read(ByteBuffer in) {
    return new ShaderKernel(
        bytes(in).text(),
        in.getInt(),
        in.getLong(),
        list(
            in,
            () ->
                new ShaderAbi.Field(
                    ShaderAbi.Fact.valueOf(bytes(in).text()),
                    in.getInt(),
                    in.getInt(),
                    in.getInt())),
        new ConstantData(bytes(in), list(in, in::getInt)),
        list(in, () -> Map.entry(ShaderAbi.Feature.valueOf(bytes(in).text()), location(in)))
            .stream()
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (first, _) -> first)),
        list(in, () -> site(in)),
        list(in, () -> new ShaderKernel.MemoryObject(bytes(in).text(), in.getLong())));
  }

  /** A reason follows the name of the action. */
  private static ShaderKernel.Site site(ByteBuffer in) {
    String[] parts = bytes(in).text().split(" ", 2);
    return new ShaderKernel.Site(
        ShaderKernel.Action.valueOf(parts[0]), location(in), parts.length > 1 ? parts[1] : "");
  }

  private static SourceLocation location(ByteBuffer in) {
    return new SourceLocation(bytes(in).text(), in.getInt());
  }

  private static Bytes bytes(ByteBuffer in) {
    byte[] bytes = new byte[count(in)];
    in.get(bytes);
    return Bytes.copyOf(bytes);
  }

  private static <T> List<T> list(ByteBuffer in, Supplier<T> element) {
    return IntStream.range(0, count(in)).mapToObj(_ -> element.get()).toList();
  }

  private static int count(ByteBuffer in) {
    return Objects.checkIndex(in.getInt(), in.remaining() + 1);
  }
}
