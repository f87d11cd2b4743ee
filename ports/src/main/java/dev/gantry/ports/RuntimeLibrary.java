package dev.gantry.ports;

import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.util.function.Predicate;

/**
 * Functions that are linked into every program that calls them. They take the place of builtins
 * with the same name and parameters, and give way to the program's own definitions.
 *
 * @param source bitcode, IR as text, or anything that a front end compiles to them
 * @param targets tells which targets get it
 */
public record RuntimeLibrary(Source source, Predicate<Target> targets) {}
