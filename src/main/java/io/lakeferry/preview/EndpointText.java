package io.lakeferry.preview;

import io.lakeferry.failure.UsageFailure;
import io.lakeferry.settings.OptionsComponent.Address;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.ResolveEndpointFailedException;
import org.apache.camel.support.EndpointHelper;
import org.apache.camel.util.URISupport;

/**
 * Spells paths and option values so that an endpoint receives them unchanged. Camel joins a route's parameters into a
 * URI, drops its line breaks and fills its placeholders, so each spelling is tried on Camel's own code for those steps.
 */
record EndpointText(CamelContext camel) {
    /** A placeholder for no text. It keeps two braces apart until Camel has stopped looking for placeholders. */
    private static final String NOTHING = "{{sys:lakeferry.nothing:?nested=false}}";

    private static final String LINE_BREAK = "{{sys:line.separator}}";

    /** The plainest spelling of the start of a URI. */
    String base(String scheme, String path) {
        Address wanted = new Address(scheme, path, Map.of("last", "plain"));
        return Stream.of(path, escaped(path))
                .map(spelled -> scheme + ":" + spelled)
                .filter(base -> arrives(inline(base, wanted.options()), wanted))
                .findFirst()
                .orElseThrow(() -> cannotHold(Visible.quoted(path)));
    }

    /** The plainest spelling of a value, which holds whatever other options stand beside it. */
    Optional<String> value(String value) {
        String apart = value.replaceAll("\\\\(?=\\{\\{|}})", "\\\\\\\\").replaceAll("[{}](?=[{}\\n])", "$0" + NOTHING);
        return Stream.of(value, escaped(value), apart.replace("\n", LINE_BREAK))
                .flatMap(spelled -> Stream.of(spelled, "RAW(" + spelled + ")"))
                // A later RAW could close a bracket of this value, and one placeholder anywhere makes Camel look for
                // braces and backslashes in every value.
                .filter(spelled -> Stream.of("", "{{sys:lakeferry.nothing:}}", NOTHING)
                        .allMatch(neighbour -> arrives(
                                inline("a:b", trial(spelled, "RAW(" + neighbour + ")")),
                                new Address("a", "b", trial(value, "")))))
                .findFirst();
    }

    /** Whether YAML's {@code parameters} can carry this spelling. Camel turns the % of a RAW one into %25. */
    static boolean isParameter(String spelled) {
        return !(spelled.startsWith("RAW") && spelled.contains("%"));
    }

    static String inline(String base, Map<String, String> spelled) {
        return spelled.entrySet().stream()
                .map(option -> option.getKey() + "=" + option.getValue())
                .collect(Collectors.joining("&", base + "?", ""));
    }

    static UsageFailure cannotHold(String what) {
        return new UsageFailure(
                "A route cannot hold " + what
                        + ": Camel would refuse or change it. In a path, write * for the odd part, as in a glob; name a column as preview does. The load command takes any text.");
    }

    boolean arrives(String uri, Address wanted) {
        try {
            String resolved =
                    EndpointHelper.resolveEndpointUriPropertyPlaceholders(camel, URISupport.textBlockToSingleLine(uri));
            EndpointHelper.normalizeEndpointUri(resolved);
            return Address.parse(resolved).equals(wanted);
        } catch (ResolveEndpointFailedException unreadable) {
            return false;
        }
    }

    private static String escaped(String text) {
        return text.replaceAll("\\{\\{|}}", "\\\\$0").replace("\n", LINE_BREAK);
    }

    /** Camel trims the end of a URI, so a trial ends with a plain option, as every endpoint that is written does. */
    private static Map<String, String> trial(String value, String neighbour) {
        Map<String, String> options = new LinkedHashMap<>();
        options.put("value", value);
        options.put("neighbour", neighbour);
        options.put("last", "plain");
        return options;
    }
}
