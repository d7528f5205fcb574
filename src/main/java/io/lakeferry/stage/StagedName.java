package io.lakeferry.stage;

import java.util.regex.Pattern;

/** The rule for names in the stage, which keeps them inside its folder and literal in URLs and SQL. */
final class StagedName {
    private static final Pattern VALID = Pattern.compile("(?!\\.+$)[A-Za-z0-9_.-]+");

    private StagedName() {}

    static boolean isValid(String name) {
        return VALID.matcher(name).matches();
    }

    static String checked(String name) {
        if (!isValid(name)) {
            throw new IllegalArgumentException("Not a name for a staged file: " + name);
        }
        return name;
    }
}
