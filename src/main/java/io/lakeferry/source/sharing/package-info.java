/** {@code delta-sharing:}, the source of shared tables. */
@NullMarked
package io.lakeferry.source.sharing;

import org.jspecify.annotations.NullMarked;
