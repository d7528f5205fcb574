/** Bytes to checked rows. The value rules stand here once, for every format. */
@NullMarked
package io.lakeferry.read;

import org.jspecify.annotations.NullMarked;
