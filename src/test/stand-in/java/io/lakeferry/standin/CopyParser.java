package io.lakeferry.standin;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Accepts the grammar that Databricks documents for COPY INTO from Azure storage, and nothing else. */
record CopyParser(Tokens tokens) {
    private static final int MAX_FILES = 1000;
    private static final int MAX_PREVIEW_ROWS = 50;
    private static final Set<String> FORMATS =
            Set.of("csv", "json", "avro", "orc", "parquet", "text", "binaryfile", "xml");
    private static final Pattern URI =
            Pattern.compile("abfss://([a-z0-9-]+)@([a-z0-9]+\\.dfs\\.[a-z.]+)/(.*)", Pattern.DOTALL);

    CopyStatement parse() {
        tokens.expect("COPY", "INTO");
        List<String> table = tokens.qualifiedName();
        Optional<List<String>> positions = positions();
        tokens.expect("FROM");
        CopyStatement.Source source = tokens.accept("(", "SELECT") ? selectedSource() : source(List.of("*"));
        String format = format();
        OptionalInt previewRows = tokens.accept("VALIDATE") ? OptionalInt.of(previewRows()) : OptionalInt.empty();
        List<String> files = tokens.accept("FILES", "=") ? parenthesized(tokens::string) : List.of();
        require(files.size() <= MAX_FILES, "FILES takes at most " + MAX_FILES + " names");
        Optional<String> pattern =
                files.isEmpty() && tokens.accept("PATTERN", "=") ? Optional.of(tokens.string()) : Optional.empty();
        Map<String, String> formatOptions = options("FORMAT_OPTIONS");
        Map<String, String> copyOptions = options("COPY_OPTIONS");
        copyOptions.forEach((name, value) -> require(
                name.matches("(?i)force|mergeSchema") && value.matches("(?i)true|false"),
                "unknown copy option " + name + " = " + value));
        tokens.accept(";");
        require(tokens.atEnd(), "extra input");

        CopyStatement copy = new CopyStatement(
                table, positions, source, format, previewRows, files, pattern, formatOptions, copyOptions);
        require(
                positions.isEmpty() || format.equals("csv") && !copy.formatOption("header", false),
                "columns match by position only for CSV without a header");
        return copy;
    }

    private Optional<List<String>> positions() {
        if (tokens.accept("BY", "POSITION")) {
            return Optional.of(List.of());
        }
        return tokens.at("(") ? Optional.of(parenthesized(tokens::identifier)) : Optional.empty();
    }

    private CopyStatement.Source selectedSource() {
        List<String> select = tokens.separated(",", this::expression);
        tokens.expect("FROM");
        CopyStatement.Source source = source(select);
        tokens.expect(")");
        return source;
    }

    /** Only finds the end: Spark parses the text. A comma inside a type's angle brackets is within a CAST. */
    private String expression() {
        int start = tokens.position();
        require(!tokens.at("DISTINCT"), "expected an expression");
        int depth = 0;
        while (depth > 0 || !(tokens.at(",") || tokens.at("FROM") && tokens.isString(tokens.position() + 1))) {
            String token = tokens.next();
            depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
            require(depth >= 0, "expected FROM and a URI");
        }
        require(tokens.position() > start, "expected an expression");
        return tokens.between(start, tokens.position());
    }

    private CopyStatement.Source source(List<String> select) {
        Matcher uri = URI.matcher(tokens.string());
        require(uri.matches(), "expected abfss://container@account.dfs.suffix/ with that slash");
        Optional<String> sas = Optional.empty();
        if (tokens.accept("WITH", "(")) {
            tokens.expect("CREDENTIAL");
            if (tokens.accept("(")) {
                tokens.expect("AZURE_SAS_TOKEN", "=");
                sas = Optional.of(tokens.string());
                tokens.expect(")");
            } else {
                tokens.identifier();
            }
            tokens.expect(")");
        }
        return new CopyStatement.Source(select, uri.group(1), uri.group(2), StringUtils.strip(uri.group(3), "/"), sas);
    }

    private String format() {
        tokens.expect("FILEFORMAT", "=");
        String format = tokens.next().toLowerCase(Locale.ROOT);
        require(FORMATS.contains(format), "unknown file format " + format);
        return format;
    }

    private int previewRows() {
        if (tokens.text(tokens.position()).matches("[1-9]\\d{0,8}")) {
            int rows = Integer.parseInt(tokens.next());
            tokens.expect("ROWS");
            return Math.min(rows, MAX_PREVIEW_ROWS);
        }
        tokens.accept("ALL");
        return MAX_PREVIEW_ROWS;
    }

    private Map<String, String> options(String clause) {
        Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        if (tokens.accept(clause)) {
            for (Map.Entry<String, String> option : parenthesized(this::option)) {
                require(options.put(option.getKey(), option.getValue()) == null, option.getKey() + " is given twice");
            }
        }
        return options;
    }

    private Map.Entry<String, String> option() {
        String name = tokens.string();
        tokens.expect("=");
        return Map.entry(name, tokens.string());
    }

    private <T> List<T> parenthesized(Supplier<T> item) {
        tokens.expect("(");
        List<T> items = tokens.separated(",", item);
        tokens.expect(")");
        return items;
    }

    private void require(boolean condition, String reason) {
        if (!condition) {
            throw tokens.syntaxError(reason);
        }
    }
}
