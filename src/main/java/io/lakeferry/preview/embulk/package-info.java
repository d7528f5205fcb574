/** Turns an Embulk configuration into the source, table and options of a route. */
@NullMarked
package io.lakeferry.preview.embulk;

import org.jspecify.annotations.NullMarked;
