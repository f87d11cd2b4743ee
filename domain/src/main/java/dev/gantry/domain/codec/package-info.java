/**
 * The binary form of the domain's values, for cache entries, cache keys and the compile worker. It
 * is private to one build of Gantry, and is not a storage format.
 */
@NullMarked
package dev.gantry.domain.codec;

import org.jspecify.annotations.NullMarked;
