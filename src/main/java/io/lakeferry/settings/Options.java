package io.lakeferry.settings;

import io.lakeferry.failure.Secrets;
import io.lakeferry.failure.UsageFailure;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.camel.spi.UriParam;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;

/**
 * Fills the {@link UriParam} fields of a holder from text. Endpoints, {@code --set} and settings all come through here,
 * so each option is typed and described once.
 *
 * <p>A field is a String, boolean, int, long, Duration or enum; a class with a static {@code parse(String)} or
 * {@code of(String)} that throws when the text is wrong; or, with {@code multiValue}, a mutable map of strings that is
 * filled from {@code name.key=value}. A field without a description is a nested holder.
 */
public final class Options {
    private Options() {}

    /** One option, and the object whose field it is. */
    public record Option(Object holder, Field field) {
        public String name() {
            return annotation().name().isEmpty()
                    ? field.getName()
                    : annotation().name();
        }

        public UriParam annotation() {
            return field.getAnnotation(UriParam.class);
        }

        public boolean accepts(String key) {
            return annotation().multiValue() ? key.startsWith(name() + ".") : key.equals(name());
        }
    }

    public static List<Option> of(Object holder) {
        List<Option> options = new ArrayList<>();
        for (Field field : holder.getClass().getDeclaredFields()) {
            UriParam annotation = field.getAnnotation(UriParam.class);
            if (annotation != null && annotation.description().isEmpty()) {
                options.addAll(of(read(new Option(holder, field))));
            } else if (annotation != null) {
                options.add(new Option(holder, field));
            }
        }
        return options;
    }

    public static <T> T bind(T holder, Map<String, ?> values) {
        return bind(holder, "", values);
    }

    /** Every key starts with the prefix, which messages keep. */
    public static <T> T bind(T holder, String prefix, Map<String, ?> values) {
        List<Option> options = of(holder);
        // Secrets first: the error for another option may end up beside the whole URI.
        values.forEach((key, value) -> find(options, key.substring(prefix.length()))
                .filter(option -> option.annotation().secret())
                .ifPresent(option -> Secrets.register(value.toString())));
        new TreeMap<String, Object>(values).forEach((key, value) -> {
            String name = key.substring(prefix.length());
            Option option = find(options, name).orElseThrow(() -> unknown(prefix, name, options));
            set(option, key, name, value.toString());
        });
        return holder;
    }

    public static Optional<Option> find(List<Option> options, String key) {
        return options.stream().filter(option -> option.accepts(key)).findFirst();
    }

    public static UsageFailure unknown(String prefix, String name, List<Option> options) {
        List<String> names = options.stream()
                .map(option -> option.name() + (option.annotation().multiValue() ? ".NAME" : ""))
                .toList();
        String advice = nearest(name, names)
                .map(near -> "Did you mean " + prefix + near + "?")
                .orElse("Known are: " + String.join(", ", names) + ".");
        return new UsageFailure(
                "Unknown " + (prefix.isEmpty() ? "option " : "setting ") + prefix + name + ". " + advice);
    }

    /** The candidate that the word is most likely a misspelling of. */
    public static Optional<String> nearest(String word, Collection<String> candidates) {
        Comparator<String> byDistance = Comparator.comparingInt(candidate -> distance(word, candidate));
        return candidates.stream().min(byDistance).filter(near -> distance(word, near) <= 1 + near.length() / 3);
    }

    static int distance(String left, String right) {
        return LevenshteinDistance.getDefaultInstance().apply(plain(left), plain(right));
    }

    /** Spellings that differ only in case and separators are the same word. */
    static String plain(String word) {
        return word.toLowerCase(Locale.ROOT).replaceAll("[._-]", "");
    }

    @SuppressWarnings("unchecked")
    private static void set(Option option, String key, String name, String text) {
        if (option.annotation().multiValue()) {
            ((Map<String, String>) read(option))
                    .put(name.substring(option.name().length() + 1), text);
            return;
        }
        try {
            FieldUtils.writeField(
                    option.field(), option.holder(), convert(option.field().getType(), text), true);
        } catch (IllegalArgumentException wrong) {
            String shown = option.annotation().secret() ? key : key + "=" + text;
            throw new UsageFailure(shown + " is not valid: " + wrong.getMessage() + ".", wrong);
        } catch (IllegalAccessException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private static Object read(Option option) {
        try {
            return FieldUtils.readField(option.field(), option.holder(), true);
        } catch (IllegalAccessException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private static Object convert(Class<?> type, String text) {
        if (type == String.class) {
            return text;
        } else if (type == boolean.class || type == Boolean.class) {
            return oneOf(new Object[] {true, false}, text);
        } else if (type == int.class || type == Integer.class) {
            return (int) Conversions.wholeNumber(text, Integer.MAX_VALUE);
        } else if (type == long.class || type == Long.class) {
            return Conversions.wholeNumber(text, Long.MAX_VALUE);
        } else if (type == Duration.class) {
            return Conversions.duration(text);
        } else if (type.isEnum()) {
            return oneOf(type.getEnumConstants(), text);
        }
        return Conversions.byFactory(type, text);
    }

    private static Object oneOf(Object[] choices, String text) {
        return Arrays.stream(choices)
                .filter(choice -> plain(choice.toString()).equals(plain(text.strip())))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("use one of "
                        + Arrays.stream(choices)
                                .map(choice -> choice.toString().toLowerCase(Locale.ROOT))
                                .collect(Collectors.joining(", "))));
    }
}
