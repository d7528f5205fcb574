/** Settings and options: where their values come from, and how they are checked. */
@NullMarked
package io.lakeferry.settings;

import org.jspecify.annotations.NullMarked;
