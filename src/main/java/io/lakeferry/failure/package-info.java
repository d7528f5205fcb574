/** Errors meant for people, orderly stops, and the scrubbing of secrets from any text. */
@NullMarked
package io.lakeferry.failure;

import org.jspecify.annotations.NullMarked;
