package io.lakeferry.preview.embulk;

import io.lakeferry.preview.Setting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the parts of a configuration have come to so far. */
final class Carried {
    final Map<String, String> options = new LinkedHashMap<>();
    final Map<String, String> secrets = new HashMap<>();
    final List<Setting> offers = new ArrayList<>();
    final List<String> advice = new ArrayList<>();

    void set(String option, Object value) {
        options.put(option, value.toString());
    }

    /** The secret itself is never read. */
    void secret(String option, Keys keys, String key) {
        if (keys.take(key)) {
            options.put(option, "");
            secrets.put(option, keys.name(key));
        }
    }
}
