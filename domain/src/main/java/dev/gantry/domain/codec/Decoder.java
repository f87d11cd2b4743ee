package dev.gantry.domain.codec;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.DataType;
import dev.gantry.domain.Export;
import dev.gantry.domain.FunctionType;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.NativeType;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Size;
import dev.gantry.domain.Supplied;
import dev.gantry.domain.SymbolType;
import dev.gantry.domain.Target;
import dev.gantry.domain.Variant;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads what {@link Encoder} wrote. Input that is cut short throws a runtime exception. */
public final class Decoder {
  private final ByteBuffer in;

  public Decoder(Bytes encoded) {
    in = encoded.buffer();
  }

  public long number() {
    return in.getLong();
  }

  public boolean flag() {
    return in.get() != 0;
  }

  public Bytes bytes() {
    byte[] value = new byte[count()];
    in.get(value);
    return Bytes.copyOf(value);
  }

  public String text() {
    return bytes().text();
  }

  public <T> List<T> list(Function<Decoder, T> element) {
    List<T> values = new ArrayList<>();
    for (int left = count(); left > 0; left--) {
      values.add(element.apply(this));
    }
    return values;
  }

  public Image image() {
    return new Image(
        text(),
        text(),
        new ImageKind(text()),
        bytes(),
        flag() ? target() : null,
        list(Decoder::signature),
        list(_ -> new Image.Import(text(), text(), text(), flag() ? symbolType() : null)),
        list(_ -> new Export(text(), flag(), flag() ? symbolType() : null)));
  }

  public BuildRequest request() {
    return new BuildRequest(
        target(),
        BuildOptions.fromMap(map(Decoder::text)),
        flag() ? new Variant(text(), map(Decoder::number)) : null);
  }

  private <V> Map<String, V> map(Function<Decoder, V> value) {
    return list(_ -> Map.entry(text(), value.apply(this))).stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  public Target target() {
    return new Target(text(), text(), text());
  }

  private SymbolType symbolType() {
    return !flag()
        ? new SymbolType.Variable(NativeType.decode(text()), flag(), flag(), number())
        : new FunctionType(
            NativeType.decode(text()),
            list(_ -> NativeType.decode(text())),
            list(Decoder::text),
            flag());
  }

  private KernelSignature signature() {
    return new KernelSignature(
        text(),
        list(Decoder::parameter),
        flag() ? new Size(number(), number(), number()) : null,
        flag(),
        flag());
  }

  private Parameter parameter() {
    return new Parameter(
        (int) number(),
        text(),
        Parameter.Kind.valueOf(text()),
        type(),
        flag() ? Supplied.decode(text()) : null);
  }

  private DataType type() {
    int components = (int) number();
    return switch (components) {
      case 0 -> new DataType.Struct(text(), (int) number());
      case 1 -> ScalarType.valueOf(text());
      default -> new DataType.Vector(ScalarType.valueOf(text()), components, flag());
    };
  }

  private int count() {
    return (int) Objects.checkIndex(number(), in.remaining() + 1L);
  }
}
