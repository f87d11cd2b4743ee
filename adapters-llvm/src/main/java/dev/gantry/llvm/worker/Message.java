package dev.gantry.llvm.worker;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.codec.Decoder;
import dev.gantry.domain.codec.Encoder;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;

/** What a worker sends while it runs a task. The last message is a result or a failure. */
enum Message {
  WARNING,
  LOG,
  TIME,
  DUMP,
  /** This task is the last that the worker can do. */
  SPENT,
  RESULT,
  FAILURE;

  Encoder start() {
    return new Encoder().text(name());
  }

  static void send(DataOutputStream out, Encoder message) throws IOException {
    byte[] frame = message.toBytes().toArray();
    out.writeInt(frame.length);
    out.write(frame);
    out.flush();
  }

  static Decoder receive(DataInputStream in) throws IOException {
    int length = in.readInt();
    byte[] frame = in.readNBytes(Math.max(length, 0));
    if (frame.length != length) {
      throw new EOFException();
    }
    return new Decoder(Bytes.copyOf(frame));
  }
}
