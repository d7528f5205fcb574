/** The value rules, for every format: spellings, exact fits, guessed types and ambiguity. */
@NullMarked
package io.lakeferry.read.value;

import org.jspecify.annotations.NullMarked;
