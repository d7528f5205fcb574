package io.lakeferry.azure;

import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** What a URL of the form {@code https://ACCOUNT.blob.SUFFIX/CONTAINER/FOLDER} says. */
public record AzureUrl(String account, String suffix, List<String> segments) {
    private static final Pattern HOST = Pattern.compile("([a-z0-9]+)\\.(?:blob|dfs)\\.(.+)");

    /** Empty for any other host, such as an emulator's. */
    static Optional<AzureUrl> of(URI url) {
        Matcher host = HOST.matcher(url.getHost().toLowerCase(Locale.ROOT));
        return host.matches()
                ? Optional.of(
                        new AzureUrl(host.group(1), host.group(2), List.of(StringUtils.split(url.getPath(), '/'))))
                : Optional.empty();
    }

    public Optional<String> container() {
        return segments.stream().findFirst();
    }

    public List<String> folders() {
        return segments.stream().skip(1).toList();
    }
}
