package io.lakeferry.source.inbox;

import io.lakeferry.failure.UsageFailure;
import io.lakeferry.source.Preparation;
import io.lakeferry.source.ScheduleOptions;
import io.lakeferry.source.inbox.sftp.SftpOptions;
import java.time.Duration;
import java.util.Objects;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** The options of {@code inbox:}. */
@UriParams
public final class InboxOptions {
    /** Hidden, so that no other inbox lists it either. */
    private static final String ARCHIVE = ".loaded";

    private static final Duration SETTLE = Duration.ofSeconds(5);

    enum AfterLoad {
        KEEP,
        MOVE,
        DELETE
    }

    enum ExistingFiles {
        LOAD,
        SKIP
    }

    @UriParam
    final ScheduleOptions schedule = new ScheduleOptions();

    @UriParam(
            description =
                    "A route of your own, as `direct:NAME`, that each file passes through before it is read. See [Routes](routes.md#prepare).")
    @Nullable
    Preparation prepare;

    @UriParam(defaultValue = "false", description = "Whether the files in subfolders load too.")
    boolean subfolders;

    @UriParam(
            defaultValue = "5s",
            description = "How long a file must have stayed unchanged before a route loads it. For blobs, and with"
                    + " `doneFile`, the default is `0s`. `load` does not wait.")
    private @Nullable Duration settle;

    @UriParam(
            description = "The marker beside a file that says that it is complete: `{name}.done`, `{stem}.ok`, or one"
                    + " for its folder, such as `_SUCCESS`.")
    @Nullable
    DoneMarker doneFile;

    @UriParam(defaultValue = "false", description = "Whether only the newest file loads.")
    boolean newestOnly;

    @UriParam(description = "A file's name or path. Files whose paths sort at or before it are left out.")
    @Nullable
    String startAfter;

    @UriParam(
            description = "`load` or `skip`: what a first run does with the files that are there, when its table has"
                    + " rows and no history.")
    @Nullable
    ExistingFiles existingFiles;

    @UriParam(defaultValue = "keep", description = "What becomes of a loaded file: `keep`, `move` or `delete`.")
    AfterLoad afterLoad = AfterLoad.KEEP;

    @UriParam(
            defaultValue = ARCHIVE,
            description = "The folder for `afterLoad=move`, on the same disk, server or container. A relative path"
                    + " starts from the inbox's folder.")
    private @Nullable String moveTo;

    @UriParam(
            defaultValue = "false",
            description = "Whether `afterLoad` may move or delete remote files that reached only the embedded"
                    + " warehouse.")
    boolean afterLoadWhenEmbedded;

    @UriParam
    final SftpOptions sftp = new SftpOptions();

    Duration settle(Location.Kind kind) {
        return Objects.requireNonNullElse(
                settle, kind == Location.Kind.BLOB || doneFile != null ? Duration.ZERO : SETTLE);
    }

    String moveTo() {
        return Objects.requireNonNullElse(moveTo, ARCHIVE);
    }

    void check(Location.Kind kind) {
        refuse(moveTo != null && afterLoad != AfterLoad.MOVE, "moveTo has no effect without afterLoad=move.");
        refuse(
                moveTo().isBlank() || moveTo().contains("://"),
                "moveTo takes the path of a folder on the inbox's own disk, server or container.");
        refuse(startAfter != null && startAfter.isBlank(), "startAfter is empty. Name a file, or leave it out.");
        refuse(
                newestOnly && afterLoad != AfterLoad.KEEP,
                "newestOnly needs afterLoad=keep: once the newest file was gone, an older one would load after it.");
        refuse(
                afterLoadWhenEmbedded && (kind == Location.Kind.LOCAL || afterLoad == AfterLoad.KEEP),
                "afterLoadWhenEmbedded has an effect only where afterLoad moves or deletes remote files.");
    }

    private static void refuse(boolean wrong, String why) {
        if (wrong) {
            throw new UsageFailure(why);
        }
    }
}
