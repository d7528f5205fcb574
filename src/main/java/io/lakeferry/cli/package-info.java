/** The commands. They show things and hold no logic of their own. */
@NullMarked
package io.lakeferry.cli;

import org.jspecify.annotations.NullMarked;
