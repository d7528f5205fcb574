/** JSON Lines and JSON arrays. */
@NullMarked
package io.lakeferry.read.json;

import org.jspecify.annotations.NullMarked;
