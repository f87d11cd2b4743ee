package dev.gantry.domain;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A function or a variable that code offers by name.
 *
 * @param type its type, or null if the code does not state one, as an object file does not
 */
public record Export(String name, boolean isFunction, @Nullable SymbolType type)
    implements Serializable {}
