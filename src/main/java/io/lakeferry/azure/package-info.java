/** Storage accounts: their settings, logins, clients and errors. */
@NullMarked
package io.lakeferry.azure;

import org.jspecify.annotations.NullMarked;
