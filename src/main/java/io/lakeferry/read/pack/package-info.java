/** What files come wrapped in: compression, archives and encryption. */
@NullMarked
package io.lakeferry.read.pack;

import org.jspecify.annotations.NullMarked;
