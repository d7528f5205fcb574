/** What a load pulls from: files that can be listed and opened. */
@NullMarked
package io.lakeferry.source;

import org.jspecify.annotations.NullMarked;
