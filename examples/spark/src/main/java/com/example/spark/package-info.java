/**
 * Runs a kernel over a Spark dataset. The source travels with the tasks, and each executor builds
 * it.
 */
@NullMarked
package com.example.spark;

import org.jspecify.annotations.NullMarked;
