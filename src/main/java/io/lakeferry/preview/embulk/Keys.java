package io.lakeferry.preview.embulk;

import io.lakeferry.failure.UsageFailure;
import io.lakeferry.read.format.Shown;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** One mapping of the file. It knows which keys nobody has asked for, and never shows a value: any may be a secret. */
final class Keys {
    private final String file;
    private final String path;
    private final Map<String, Node> values = new LinkedHashMap<>();
    private final Set<String> taken = new HashSet<>();
    private final Map<String, String> reasons = new HashMap<>();
    private final Map<String, List<Keys>> opened = new HashMap<>();

    Keys(String file, String path, Node node) {
        this.file = file;
        this.path = path;
        if (!(node instanceof MappingNode mapping)) {
            throw wrong(node, path.isEmpty() ? "the file" : path, "keys with values");
        }
        for (NodeTuple pair : mapping.getValue()) {
            if (!(pair.getKeyNode() instanceof ScalarNode key)) {
                throw wrong(pair.getKeyNode(), "a key", "a name. Fill in any template first");
            }
            values.put(key.getValue(), pair.getValueNode());
        }
    }

    /** The key with those above it, as in {@code in.parser.type}. */
    String name(String key) {
        return (path.isEmpty() ? "" : path + ".") + Shown.name(key);
    }

    /** Whether the key is there, if only with null. */
    boolean has(String key) {
        return values.containsKey(key);
    }

    /** Counts the key as carried over, and says whether it has a value. */
    boolean take(String key) {
        return node(key).isPresent();
    }

    private Optional<Node> node(String key) {
        taken.add(key);
        return Optional.ofNullable(values.get(key)).filter(Keys::isFilled);
    }

    private static boolean isFilled(Node node) {
        return !node.getTag().equals(Tag.NULL);
    }

    Optional<String> text(String key) {
        return node(key).map(node -> scalar(node, key));
    }

    String required(String key) {
        return text(key).orElseThrow(() -> refusal(name(key) + " is missing. Add it."));
    }

    Optional<String> matching(String key, String pattern, String expected) {
        return node(key).map(node -> {
            String text = scalar(node, key);
            if (!text.matches(pattern)) {
                throw wrong(node, name(key), expected);
            }
            return text;
        });
    }

    Optional<Integer> number(String key) {
        return matching(key, "\\d{1,6}", "a whole number of up to six digits").map(Integer::valueOf);
    }

    Optional<Boolean> flag(String key) {
        return matching(key, "(?i)true|false|yes|no|on|off", "true or false")
                .map(text -> text.matches("(?i)true|yes|on"));
    }

    List<String> texts(String key) {
        return items(key).stream().map(item -> scalar(item, key)).toList();
    }

    Optional<Keys> section(String key) {
        Optional<Keys> section = node(key).map(node -> new Keys(file, name(key), node));
        opened.put(key, section.stream().toList());
        return section;
    }

    List<Keys> sections(String key) {
        List<Keys> sections = new ArrayList<>();
        for (Node item : items(key)) {
            sections.add(new Keys(file, name(key) + "[" + sections.size() + "]", item));
        }
        opened.put(key, sections);
        return sections;
    }

    private List<Node> items(String key) {
        return node(key)
                .map(node -> node instanceof SequenceNode list ? list.getValue() : List.of(node))
                .orElse(List.of());
    }

    /** Counts the key, if it has a value, as not carried over. */
    void leave(String key, String reason) {
        reasons.put(key, reason);
    }

    /** A line for each key, here or further in, that was not carried over. */
    List<String> left() {
        List<String> lines = new ArrayList<>();
        values.forEach((key, value) -> {
            if (isFilled(value) && (reasons.containsKey(key) || !taken.contains(key))) {
                lines.add(name(key) + ": " + reasons.getOrDefault(key, "Lakeferry has no such option."));
            } else {
                opened.getOrDefault(key, List.of()).forEach(section -> lines.addAll(section.left()));
            }
        });
        return lines;
    }

    UsageFailure refusal(String problem) {
        return new UsageFailure(file + ": " + problem);
    }

    private String scalar(Node node, String key) {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw wrong(node, name(key), "a single value");
    }

    private UsageFailure wrong(Node node, String what, String expected) {
        return new UsageFailure(
                file + ", line " + (node.getStartMark().getLine() + 1) + ": " + what + " must be " + expected + ".");
    }
}
