package io.lakeferry.settings;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.Endpoint;
import org.apache.camel.support.DefaultComponent;

/**
 * A component that takes its path and options as they are written. Camel pastes YAML parameters into a URI without
 * encoding them, so decoding that URI would change a {@code +}, {@code %}, {@code #} or {@code &} in a delimiter, a
 * file name or a password.
 */
public abstract class OptionsComponent extends DefaultComponent {
    private static final String NAME = "[A-Za-z][\\w.]*";
    private static final Pattern QUERY_START = Pattern.compile("\\?(?=" + NAME + "=)");
    private static final Pattern OPTION =
            Pattern.compile("(" + NAME + ")=(?:RAW\\((.*?)\\)|(.*?))(?:&(?=" + NAME + "=)|\\z)", Pattern.DOTALL);

    /** An endpoint's URI, taken apart. */
    public record Address(String scheme, String path, Map<String, String> options) {
        public static Address parse(String uri) {
            int colon = uri.indexOf(':');
            String[] pathAndQuery = QUERY_START.split(uri.substring(colon + 1), 2);
            Map<String, String> options = new LinkedHashMap<>();
            Matcher option = OPTION.matcher(pathAndQuery.length > 1 ? pathAndQuery[1] : "");
            while (option.find()) {
                options.put(option.group(1), option.group(2) == null ? option.group(3) : option.group(2));
            }
            return new Address(uri.substring(0, Math.max(colon, 0)), pathAndQuery[0].replaceFirst("^//", ""), options);
        }
    }

    /** Checks the options, and throws a UsageFailure for a wrong one. */
    public abstract Endpoint endpoint(String uri, Address address);

    @Override
    public boolean useRawUri() {
        return true;
    }

    @Override
    public Endpoint createEndpoint(String uri, Map<String, Object> properties) {
        Address address = Address.parse(uri);
        if (properties != null) {
            properties.forEach((name, value) -> address.options().put(name, value.toString()));
        }
        return endpoint(uri, address);
    }

    @Override
    protected Endpoint createEndpoint(String uri, String remaining, Map<String, Object> parameters) {
        return createEndpoint(uri, parameters);
    }
}
