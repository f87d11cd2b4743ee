/** An application with its own injector, in which Gantry is one service among others. */
@NullMarked
package com.example.embedded;

import org.jspecify.annotations.NullMarked;
