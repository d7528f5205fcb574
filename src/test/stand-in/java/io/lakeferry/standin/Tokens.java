package io.lakeferry.standin;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;
import org.apache.spark.sql.catalyst.util.SparkParserUtils$;

/** A cursor over a statement, as Spark's lexer splits it, without blanks and comments. */
final class Tokens {
    private final CharStream source;
    private final List<? extends Token> tokens;
    private int position;

    Tokens(String sql) {
        source = new UpperCaseCharStream(CharStreams.fromString(sql));
        tokens = new SqlBaseLexer(source)
                .getAllTokens().stream()
                        .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL)
                        .toList();
    }

    int size() {
        return tokens.size();
    }

    int position() {
        return position;
    }

    boolean atEnd() {
        return position == tokens.size();
    }

    /** Whether the next tokens are these keywords or signs. */
    boolean at(String... words) {
        for (int ahead = 0; ahead < words.length; ahead++) {
            if (!words[ahead].equalsIgnoreCase(text(position + ahead))) {
                return false;
            }
        }
        return true;
    }

    boolean accept(String... words) {
        boolean found = at(words);
        if (found) {
            position += words.length;
        }
        return found;
    }

    void expect(String... words) {
        if (!accept(words)) {
            throw syntaxError("expected " + String.join(" ", words));
        }
    }

    String next() {
        if (atEnd()) {
            throw syntaxError("the statement ends early");
        }
        return text(position++);
    }

    String identifier() {
        if (!text(position).matches("(?s)\\w+|`.+`")) {
            throw syntaxError("expected a name");
        }
        return name(position++);
    }

    List<String> qualifiedName() {
        return separated(".", this::identifier);
    }

    <T> List<T> separated(String separator, Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (accept(separator));
        return items;
    }

    boolean atString() {
        return isString(position);
    }

    /** Literals that touch are joined, so {@code 'it''s'} loses its quote, as on Databricks. */
    String string() {
        if (!atString()) {
            throw syntaxError("expected a string");
        }
        StringBuilder value = new StringBuilder();
        while (atString()) {
            value.append(SparkParserUtils$.MODULE$.unescapeSQLString(next(), true));
        }
        return value.toString();
    }

    boolean isString(int index) {
        return index < tokens.size()
                && List.of(SqlBaseLexer.STRING_LITERAL, SqlBaseLexer.DOUBLEQUOTED_STRING)
                        .contains(tokens.get(index).getType());
    }

    /** Empty outside the statement. */
    String text(int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index).getText() : "";
    }

    /** The token without its backticks. */
    String name(int index) {
        String text = text(index);
        return text.matches("(?s)`.+`") ? text.substring(1, text.length() - 1).replace("``", "`") : text;
    }

    /** The statement's own text, from one token up to but without another. */
    String between(int from, int to) {
        return from >= to
                ? ""
                : source.getText(Interval.of(
                        tokens.get(from).getStartIndex(), tokens.get(to - 1).getStopIndex()));
    }

    /** As on Databricks, the message quotes the statement, and with it any secret inside. */
    SqlError syntaxError(String reason) {
        String place = atEnd() ? "end of input" : "'" + text(position) + "'";
        return new SqlError(
                "42601",
                "[PARSE_SYNTAX_ERROR] Syntax error at or near %s: %s. SQLSTATE: 42601\n\n== SQL ==\n%s"
                        .formatted(place, reason, between(0, size())));
    }
}
