package io.lakeferry.source.inbox;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ObjectUtils;

/**
 * Tells how long files must still stay as they are. A server's clock may be hours off, so its files, and local ones
 * from the future, are watched from poll to poll.
 */
final class Settling {
    /** When a listing began. */
    record Moment(Instant time, long nanos) {
        static Moment now() {
            return new Moment(Instant.now(), System.nanoTime());
        }
    }

    private record Sighting(String stamp, long sinceNanos) {}

    private final Duration settle;
    private Map<String, Sighting> watched = Map.of();

    Settling(Duration settle) {
        this.settle = settle;
    }

    /** The time left for each file of a listing that has just ended. Files that it lacks are forgotten. */
    synchronized List<Duration> timesLeft(List<InboxFile> files, Moment began) {
        long ended = System.nanoTime();
        Map<String, Sighting> stillWatched = new HashMap<>();
        List<Duration> left = new ArrayList<>(files.size());
        for (InboxFile file : files) {
            Place.Entry entry = file.entry();
            Duration unchanged =
                    entry.lastChange() == null || entry.lastChange().isAfter(began.time())
                            ? Duration.ZERO
                            : Duration.between(entry.lastChange(), began.time());
            if (unchanged.compareTo(settle) < 0) {
                Sighting first = watched.get(entry.path());
                if (first == null || !first.stamp().equals(entry.stamp())) {
                    stillWatched.put(entry.path(), new Sighting(entry.stamp(), ended));
                } else {
                    stillWatched.put(entry.path(), first);
                    unchanged = ObjectUtils.max(unchanged, Duration.ofNanos(began.nanos() - first.sinceNanos()));
                }
            }
            left.add(unchanged.compareTo(settle) < 0 ? settle.minus(unchanged) : Duration.ZERO);
        }
        watched = stillWatched;
        return left;
    }
}
