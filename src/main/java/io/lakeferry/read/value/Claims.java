package io.lakeferry.read.value;

import java.util.ArrayList;
import java.util.List;

/** The room that the row at hand asks for. It counts only once the whole row has proved good. */
public final class Claims {
    private record Claim(Evidence column, Room room) {}

    private final List<Claim> open = new ArrayList<>();

    void add(Evidence column, Room room) {
        open.add(new Claim(column, room));
    }

    public void endRow(boolean good) {
        if (open.isEmpty()) {
            return;
        }
        if (good) {
            open.forEach(claim -> claim.column().room = Room.both(claim.column().room, claim.room()));
        }
        open.clear();
    }
}
