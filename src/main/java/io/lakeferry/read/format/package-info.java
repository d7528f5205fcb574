/** What a file format gives the reader: records of cells, in blocks that any thread can walk. */
@NullMarked
package io.lakeferry.read.format;

import org.jspecify.annotations.NullMarked;
