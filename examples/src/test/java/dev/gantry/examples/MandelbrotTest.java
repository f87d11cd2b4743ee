package dev.gantry.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class MandelbrotTest {
  @Test
  void theSetIsBlackAndItsOutsideIsNot(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("set.png");

    Mandelbrot.main(new String[] {file.toString()});

    BufferedImage image = ImageIO.read(file.toFile());
    int origin = image.getWidth() * 26 / 38;
    assertThat(image.getRGB(origin, image.getHeight() / 2)).isEqualTo(Color.BLACK.getRGB());
    assertThat(image.getRGB(origin, 0)).isNotEqualTo(Color.BLACK.getRGB());
  }
}
