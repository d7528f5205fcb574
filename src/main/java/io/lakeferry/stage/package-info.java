/** Where staged parts live, and how the warehouse gets to read them. */
@NullMarked
package io.lakeferry.stage;

import org.jspecify.annotations.NullMarked;
