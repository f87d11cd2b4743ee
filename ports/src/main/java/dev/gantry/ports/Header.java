package dev.gantry.ports;

import dev.gantry.domain.Bytes;

/** A header that C code can include by name, with no search path. */
public record Header(String name, Bytes content) {}
