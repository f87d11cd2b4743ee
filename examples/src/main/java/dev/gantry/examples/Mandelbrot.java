package dev.gantry.examples;

import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.Gantry;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import javax.imageio.ImageIO;

/** Draws the Mandelbrot set into a PNG file. Its arguments are {@code [FILE [DEVICE]]}. */
public final class Mandelbrot {
  private Mandelbrot() {}

  public static void main(String[] arguments) throws IOException {
    Path file = Path.of(arguments.length > 0 ? arguments[0] : "mandelbrot.png");
    try (Gantry gantry = Gantry.open()) {
      Device device = gantry.device(arguments.length > 1 ? arguments[1] : "cpu");
      ImageIO.write(draw(device, 1920, 1200), "png", file.toFile());
      System.out.println("wrote " + file);
    }
  }

  static BufferedImage draw(Device device, int width, int height) {
    Bytes code = Bytes.resource(Mandelbrot.class, "mandelbrot.cl").orElseThrow();
    Buffer pixels = device.allocate(ScalarType.UINT, (long) width * height);
    device
        .build(Source.of("mandelbrot.cl", code))
        .kernel()
        .run(Range.of(width, height), pixels, new float[] {-0.7f, 0}, 3.8f);
    var image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    image.setRGB(0, 0, width, height, pixels.toIntArray(), 0, width);
    return image;
  }
}
