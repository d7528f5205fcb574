/** Puts the parts together inside a Camel context. */
@NullMarked
package io.lakeferry.wiring;

import org.jspecify.annotations.NullMarked;
