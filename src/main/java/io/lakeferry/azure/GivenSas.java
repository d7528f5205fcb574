package io.lakeferry.azure;

import io.lakeferry.failure.Finding;
import io.lakeferry.failure.Secrets;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A shared access signature from the settings, and what its fields say. */
public final class GivenSas implements AzureLogin {
    private static final Duration SOON = Duration.ofDays(7);
    private static final Map<Character, String> RIGHTS =
            Map.of('r', "read", 'a', "add", 'c', "create", 'w', "write", 'd', "delete", 'l', "list");

    private final String token;
    private final Map<String, String> fields;
    private final Optional<Instant> start;
    private final Optional<Instant> expiry;

    private GivenSas(String token, Map<String, String> fields) {
        this.token = token;
        this.fields = fields;
        // A user delegation SAS is valid only while its key is.
        this.start = times("st", "skt").max(Comparator.naturalOrder());
        this.expiry = times("se", "ske").min(Comparator.naturalOrder());
    }

    /** Takes the token alone, after a question mark, or in a URL. The exception says what would be right. */
    static GivenSas parse(String text) {
        String token = text.substring(text.indexOf('?') + 1);
        Secrets.register(token);
        if (!token.matches("[A-Za-z0-9&=+/:,._~%-]+") || token.matches(".*%(?!\\p{XDigit}{2}).*")) {
            throw new IllegalArgumentException("paste the token as Azure gives it, without quotes or spaces");
        }
        Map<String, String> fields = new HashMap<>();
        for (String pair : StringUtils.split(token, '&')) {
            String name = StringUtils.substringBefore(pair, "=");
            String encoded = StringUtils.substringAfter(pair, "=");
            String decoded = URLDecoder.decode(encoded.replace("+", "%2B"), StandardCharsets.UTF_8);
            fields.put(name, decoded);
            if (name.equals("sig")) {
                Secrets.register(encoded);
                Secrets.register(decoded);
            }
        }
        if (StringUtils.isAnyEmpty(fields.get("sig"), fields.get("sv"))) {
            throw new IllegalArgumentException("it lacks sv= or sig=. In a shell, quote it, or it ends at the first &");
        }
        return new GivenSas(token, Map.copyOf(fields));
    }

    /** As it was given: encoding it afresh could break the signature. */
    public String token() {
        return token;
    }

    /** Why the SAS cannot serve a folder that lies this many folders deep, as far as its fields tell. */
    List<String> defects(Instant now, int depth, Access access) {
        List<String> defects = new ArrayList<>();
        expiry.filter(now::isAfter).ifPresent(time -> defects.add("expired at " + time));
        start.filter(now::isBefore).ifPresent(time -> defects.add("is not valid before " + time));
        List<String> lacking = access.rights().stream()
                .filter(right -> !rights().contains(right))
                .toList();
        // Without this field, a stored access policy holds the rights.
        if (fields.containsKey("sp") && !lacking.isEmpty()) {
            defects.add("lacks the right to " + String.join(", ", lacking));
        }
        if (isAccountSas()) {
            if (!field("ss").contains("b")
                    || !field("srt").contains("c")
                    || !field("srt").contains("o")) {
                defects.add("does not cover the Blob service with both containers and objects");
            }
        } else if (!List.of("c", "d").contains(field("sr"))) {
            defects.add("is for one blob, not for a container or directory");
        } else if (field("sdd").matches("\\d{1,9}") && Integer.parseInt(field("sdd")) > depth) {
            defects.add("is for a directory " + field("sdd") + " levels deep, and the path lies above that");
        }
        return defects;
    }

    public boolean coversContainer() {
        return isAccountSas() || field("sr").equals("c");
    }

    public List<Finding> describe(String setting, Instant now, int depth) {
        List<Finding> findings = new ArrayList<>();
        findings.add(Finding.ok(setting + " is " + kindAndScope()
                + (fields.containsKey("sp") ? "; rights: " + String.join(", ", rights()) : "")
                + start.map(time -> "; valid from " + time).orElse("")
                + expiry.map(time -> "; valid until " + time).orElse("") + "."));
        defects(now, depth, Access.WRITE)
                .forEach(defect -> findings.add(Finding.failed(setting + " " + defect + ". Create a new SAS.")));
        expiry.filter(time -> !now.isAfter(time) && time.isBefore(now.plus(SOON)))
                .ifPresent(
                        time -> findings.add(Finding.warning(setting + " expires soon, at " + time + ". Renew it.")));
        if (fields.containsKey("sip")) {
            findings.add(Finding.warning(setting + " works only from " + field("sip")
                    + ". That must cover this machine, and the warehouse if COPY INTO carries the SAS."));
        }
        if (fields.containsKey("si")) {
            findings.add(Finding.warning(setting + " follows the stored access policy " + field("si")
                    + ". Rights and times that stand there cannot be seen from here."));
        }
        return findings;
    }

    @Override
    public String toString() {
        return "the given SAS";
    }

    private String kindAndScope() {
        if (isAccountSas()) {
            return "an account SAS, for every container";
        }
        String scope = switch (field("sr")) {
            case "c" -> "a container";
            case "d" -> "a directory";
            default -> "one blob";
        };
        return (fields.containsKey("skoid") ? "a user delegation SAS" : "a service SAS") + " for " + scope;
    }

    private boolean isAccountSas() {
        return fields.containsKey("ss");
    }

    private List<String> rights() {
        return field("sp")
                .chars()
                .mapToObj(letter -> RIGHTS.getOrDefault((char) letter, "others"))
                .distinct()
                .toList();
    }

    private String field(String name) {
        return fields.getOrDefault(name, "");
    }

    private Stream<Instant> times(String... names) {
        return Stream.of(names).filter(fields::containsKey).map(name -> {
            String text = field(name);
            try {
                return text.contains("T")
                        ? OffsetDateTime.parse(text).toInstant()
                        : LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC);
            } catch (DateTimeParseException wrong) {
                throw new IllegalArgumentException("its " + name + "= is no time. Paste the token again", wrong);
            }
        });
    }
}
