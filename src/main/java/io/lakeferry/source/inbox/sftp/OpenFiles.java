package io.lakeferry.source.inbox.sftp;

import java.io.IOException;
import org.apache.sshd.sftp.client.SftpClient.Handle;
import org.apache.sshd.sftp.client.SftpClient.OpenMode;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;

/**
 * Counts the open files, and learns how many the server allows. The protocol has no word for "too many", so a refusal
 * without a reason is held against the file only when no other was open.
 */
final class OpenFiles {
    private final Patience patience;
    private int open;
    private int allowed = Integer.MAX_VALUE;

    OpenFiles(Patience patience) {
        this.patience = patience;
    }

    Handle open(Connection connection, String path) throws IOException {
        while (true) {
            boolean alone = enter();
            Handle handle = null;
            try {
                handle = connection.open(path, OpenMode.Read);
                return handle;
            } catch (SftpException refused) {
                if (refused.getStatus() != SftpConstants.SSH_FX_FAILURE || !allowFewer(alone)) {
                    throw refused;
                }
            } finally {
                if (handle == null) {
                    leave();
                }
            }
        }
    }

    void close(Connection connection, Handle handle) {
        connection.closeThen(handle, this::leave);
    }

    synchronized int count() {
        return open;
    }

    /** Whether no other file can be open until this one leaves. */
    private synchronized boolean enter() throws IOException {
        // Those who hold the files have time limits of their own.
        patience.await(this::hasRoomWithin, System::nanoTime);
        open++;
        return allowed == 1;
    }

    @SuppressWarnings("WaitNotInLoop") // Patience loops.
    private synchronized boolean hasRoomWithin(long millis) throws InterruptedException {
        if (open >= allowed) {
            wait(millis);
        }
        return open < allowed;
    }

    private synchronized boolean allowFewer(boolean wasAlone) {
        allowed = wasAlone ? Integer.MAX_VALUE : Math.max(1, Math.min(allowed, open) - 1);
        return !wasAlone;
    }

    private synchronized void leave() {
        open--;
        notifyAll();
    }
}
