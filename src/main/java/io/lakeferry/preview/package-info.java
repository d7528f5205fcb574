/** Looks at files as a load would read them, loads nothing, and proposes a route. */
@NullMarked
package io.lakeferry.preview;

import org.jspecify.annotations.NullMarked;
