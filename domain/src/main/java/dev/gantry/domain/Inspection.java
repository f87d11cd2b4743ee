package dev.gantry.domain;

import java.util.List;
import java.util.Map;

/**
 * What a file holds.
 *
 * @param resources for each kernel by name, counts such as of registers and bytes of local memory
 * @param properties the string table of an image in a bundle
 * @param images the images of a bundle, or of one that is embedded in an object
 */
public record Inspection(
    Image image,
    Map<String, Map<String, Long>> resources,
    Map<String, String> properties,
    List<Inspection> images) {
  public static Inspection of(Image image, Map<String, Map<String, Long>> resources) {
    return new Inspection(image, resources, Map.of(), List.of());
  }
}
