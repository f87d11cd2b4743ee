/** The command line. It uses only what the public API offers, apart from tidying the cache. */
@NullMarked
package dev.gantry.cli;

import org.jspecify.annotations.NullMarked;
