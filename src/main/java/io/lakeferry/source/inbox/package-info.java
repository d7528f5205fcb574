/** The inbox: endpoint, which finds files in folders, on SFTP and in Blob storage. */
@NullMarked
package io.lakeferry.source.inbox;

import org.jspecify.annotations.NullMarked;
