/** An inbox's files on an SFTP server, through Apache MINA SSHD. */
@NullMarked
package io.lakeferry.source.inbox.sftp;

import org.jspecify.annotations.NullMarked;
