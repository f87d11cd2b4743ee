package dev.gantry.domain.codec;

import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.DataType;
import dev.gantry.domain.FunctionType;
import dev.gantry.domain.Image;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.SymbolType;
import dev.gantry.domain.Target;
import dev.gantry.domain.Variant;
import java.io.ByteArrayOutputStream;
import java.util.Collection;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Writes values in the form that {@link Decoder} reads. Equal values give equal bytes. */
public final class Encoder {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  public Bytes toBytes() {
    return Bytes.copyOf(out.toByteArray());
  }

  public Encoder number(long value) {
    for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
      out.write((int) (value >>> shift));
    }
    return this;
  }

  public Encoder flag(boolean value) {
    out.write(value ? 1 : 0);
    return this;
  }

  public Encoder bytes(Bytes value) {
    number(value.size());
    out.writeBytes(value.toArray());
    return this;
  }

  public Encoder text(String value) {
    return bytes(Bytes.utf8(value));
  }

  public <T> Encoder list(Collection<T> values, BiConsumer<Encoder, T> element) {
    number(values.size());
    values.forEach(value -> element.accept(this, value));
    return this;
  }

  public Encoder image(Image image) {
    return text(image.name())
        .text(image.directory())
        .text(image.kind().name())
        .bytes(image.content())
        .optional(image.target(), Encoder::target)
        .list(image.kernels(), Encoder::signature)
        .list(
            image.imports(),
            (to, used) ->
                to.text(used.symbol())
                    .text(used.displayName())
                    .text(used.file())
                    .optional(used.type(), Encoder::symbolType))
        .list(
            image.exports(),
            (to, export) ->
                to.text(export.name())
                    .flag(export.isFunction())
                    .optional(export.type(), Encoder::symbolType));
  }

  public Encoder request(BuildRequest request) {
    target(request.target());
    list(
        request.options().toMap().entrySet(),
        (to, entry) -> to.text(entry.getKey()).text(entry.getValue()));
    Variant variant = request.variant();
    flag(variant != null);
    return variant == null
        ? this
        : text(variant.kernel())
            .list(
                variant.facts().entrySet(),
                (to, fact) -> to.text(fact.getKey()).number(fact.getValue()));
  }

  public Encoder target(Target target) {
    return text(target.triple()).text(target.cpu()).text(target.features());
  }

  private <T> Encoder optional(@Nullable T value, BiConsumer<Encoder, T> writer) {
    flag(value != null);
    if (value != null) {
      writer.accept(this, value);
    }
    return this;
  }

  private void symbolType(SymbolType type) {
    switch (type) {
      case FunctionType function ->
          flag(true)
              .text(function.result().encode())
              .list(function.parameters(), (to, parameter) -> to.text(parameter.encode()))
              .list(function.parameterNames(), Encoder::text)
              .flag(function.variadic());
      case SymbolType.Variable variable ->
          flag(false)
              .text(variable.element().encode())
              .flag(variable.array())
              .flag(variable.constant())
              .number(variable.byteSize());
    }
  }

  private void signature(KernelSignature kernel) {
    text(kernel.name()).list(kernel.parameters(), Encoder::parameter);
    optional(
        kernel.requiredLocalSize(),
        (to, local) -> to.number(local.x()).number(local.y()).number(local.z()));
    flag(kernel.observesGroups()).flag(kernel.needsUniformGroups());
  }

  private void parameter(Parameter parameter) {
    number(parameter.position()).text(parameter.name()).text(parameter.kind().name());
    switch (parameter.type()) {
      case ScalarType scalar -> number(1).text(scalar.name());
      case DataType.Vector vector ->
          number(vector.length()).text(vector.component().name()).flag(vector.packed());
      case DataType.Struct struct -> number(0).text(struct.name()).number(struct.size());
    }
    optional(parameter.supplied(), (to, supplied) -> to.text(supplied.encode()));
  }
}
