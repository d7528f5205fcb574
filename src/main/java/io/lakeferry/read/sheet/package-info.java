/** Excel workbooks. */
@NullMarked
package io.lakeferry.read.sheet;

import org.jspecify.annotations.NullMarked;
