package io.lakeferry.warehouse;

import io.lakeferry.failure.Secrets;
import io.lakeferry.warehouse.WarehouseFailure.Kind;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Sorts the driver's exceptions. The error class in the message decides, since one SQLSTATE covers several kinds. */
final class DatabricksErrors {
    private static final int LONGEST_MESSAGE = 700;

    /** Where the server's own words start, and the stack trace or plan at which they end. */
    private static final Pattern SERVER_TEXT = Pattern.compile(
            "(?s)\\[[A-Z][A-Z_0-9.]{5,}\\].*?(?=\\n\\s*at |\\n== SQL|;\\n|, (diagnosticInfo|displayMessage|errorDetails|Error code:)|\\z)");

    /** Where the server's words stand in the driver's if they have no class, the better place first. */
    private static final List<Pattern> UNCLASSED_TEXT = Stream.of(
                    "displayMessage:|FAILED\\.\\s+Error Message: ", "errorMessage:(?:[\\w.]+: Error running query: )?")
            .map(start -> Pattern.compile("(?s)(?:" + start + ")(.+?)"
                    + "(?=\\n\\s*at |, (?:diagnosticInfo|errorDetails|operationStarted|Error code:)|\\)\\]|\\z)"))
            .toList();

    /** Unity Catalog's way to name an error class. */
    private static final Pattern CATALOG_CLASS = Pattern.compile("\\[(RequestId=[\\w-]+) ErrorClass=([A-Z_0-9.]+)\\]");

    private static final Set<String> LOST_REPLY_STATES =
            Set.of("08S01", "08000", "HY008", "INVALID_STATE", "SDK_CLIENT_ERROR", "EXECUTE_STATEMENT_FAILED");

    private record Rule(Pattern pattern, Kind kind, String advice) {
        Rule(String pattern, Kind kind, String advice) {
            this(Pattern.compile(pattern), kind, advice);
        }
    }

    /** For errors that the SQL engine raised. The first match wins. */
    private static final List<Rule> ENGINE_RULES = List.of(
            new Rule(
                    "^\\[((DELTA_)?TABLE_(OR_VIEW_)?NOT_FOUND|TABLE_DOES_NOT_EXIST|DELTA_MISSING_DELTA_TABLE_COPY_INTO)",
                    Kind.MISSING_TABLE,
                    ""),
            new Rule("^\\[SCHEMA_(NOT_FOUND|DOES_NOT_EXIST)", Kind.MISSING_SCHEMA, ""),
            // CREATE IF NOT EXISTS raises these while another process is creating the same thing.
            new Rule(
                    "^\\[(DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION|\\w+_ALREADY_EXISTS(?<!COLUMN_ALREADY_EXISTS))",
                    Kind.OUTCOME_UNKNOWN,
                    ""),
            new Rule(
                    "^\\[(DELTA_(CONCURRENT_|METADATA_CHANGED|PROTOCOL_CHANGED|MAX_COMMIT_RETRIES)"
                            + "|COPY_INTO_(DUPLICATED_FILES|NON_BLIND_APPEND|ROCKSDB_MAX_RETRY|STATE_INTERNAL)"
                            + "|TEMPORARILY_UNAVAILABLE|REQUEST_LIMIT_EXCEEDED)",
                    Kind.RETRY,
                    ""),
            new Rule(
                    "^\\[(DELTA_(NOT_NULL_CONSTRAINT|VIOLATE_CONSTRAINT|MISSING_NOT_NULL|EXCEED_CHAR_VARCHAR"
                            + "|FAILED_TO_MERGE_FIELDS|METADATA_MISMATCH|INVALID_CHARACTERS_IN_COLUMN|IDENTITY_COLUMNS)"
                            + "|COPY_INTO_SCHEMA_MISMATCH|CAST_|NUMERIC_VALUE_OUT_OF_RANGE|EXCEED_LIMIT_LENGTH"
                            + "|DELTA_MULTIPLE_SOURCE_ROW|NOT_NULL_|UNABLE_TO_INFER_SCHEMA|COLUMN_ALREADY_EXISTS)",
                    Kind.ROWS_REFUSED,
                    ""),
            new Rule(
                    "Authorization(PermissionMismatch|Failure)|AuthenticationFailed|Server failed to authenticate"
                            + "|not authorized to perform this operation|fs\\.azure\\.account\\.key"
                            + "|CLOUD_ACCESS_DENIED|NO_PARENT_EXTERNAL_LOCATION|on any file|Operation failed: .*, 40[13],",
                    Kind.BLOCKED,
                    "The warehouse cannot read the stage. Check the SAS's rights and expiry, the storage firewall, or"
                            + " the grant on the external location; the check command tests them."),
            new Rule(
                    "EndpointUnsupportedAccountFeatures|endpoint does not support BlobStorageEvents",
                    Kind.BLOCKED,
                    "The warehouse cannot read an account that has soft delete but no hierarchical namespace. Put the"
                            + " stage in an account that has one."),
            new Rule(
                    "PERMISSION_DENIED|INSUFFICIENT_PERMISSIONS",
                    Kind.BLOCKED,
                    "A load needs the use of the warehouse, SELECT and MODIFY on its table, and CREATE TABLE in"
                            + " warehouse.workSchema."),
            // Storage that is busy has not lost the part, and an earlier attempt may still be committing it.
            new Rule(
                    "Operation failed: .*, (408|429|5\\d\\d),|ServerBusy|OperationTimedOut|SocketTimeoutException",
                    Kind.RETRY,
                    ""),
            new Rule(
                    "PATH_NOT_FOUND|FAILED_READ_FILE|FILE_NOT_EXIST|FileNotFoundException|MALFORMED_RECORD"
                            + "|CANNOT_READ_FILE_FOOTER|PARQUET_FAILED_READ_FOOTER|COPY_INTO_SOURCE_SCHEMA_INFERENCE",
                    Kind.PART_UNREADABLE,
                    ""),
            new Rule("schema mismatch detected", Kind.ROWS_REFUSED, ""));

    /** For errors on the way to the engine. */
    private static final List<Rule> TRANSPORT_RULES = List.of(
            new Rule(
                    "(?i)\\b(401|403)\\b|Unauthorized|Unauthenticated|invalid_client|Invalid access token",
                    Kind.BLOCKED,
                    "Databricks refused the login. Check warehouse.token, or warehouse.clientId and"
                            + " warehouse.clientSecret, and that this identity may use the warehouse."),
            new Rule(
                    "(?i)Invalid SessionHandle|session\\b.{0,60}(not found|not exist|expired|closed)"
                            + "|\\b(429|503)\\b|TEMPORARILY_UNAVAILABLE|Service Unavailable|Too Many Requests"
                            + "|ConcurrentModificationException|Connection is not available",
                    Kind.RETRY,
                    ""),
            new Rule(
                    "(?i)\\b404\\b|RESOURCE_DOES_NOT_EXIST|ENDPOINT_NOT_FOUND",
                    Kind.BLOCKED,
                    "Check the httpPath in warehouse.url."),
            // The driver has tried these several times by itself.
            new Rule(
                    "UnknownHostException|ConnectException|Connection refused|SSLHandshakeException",
                    Kind.BLOCKED,
                    "Check the host in warehouse.url, and the network or proxy."));

    private DatabricksErrors() {}

    static WarehouseFailure sort(SQLException thrown, String sql) {
        List<Throwable> chain = ExceptionUtils.getThrowableList(thrown);
        // The driver quotes the statement, in which a file's name could pass for an error class.
        List<String> texts = chain.stream()
                .map(cause ->
                        sql.isEmpty() ? cause.toString() : cause.toString().replace(sql, "..."))
                .map(text -> CATALOG_CLASS.matcher(text).replaceAll("[$2] ($1)"))
                .toList();
        String whole = String.join("\n at ", texts);
        Matcher server = SERVER_TEXT.matcher(whole);
        boolean fromEngine = server.find();
        String text = fromEngine ? server.group() : unclassed(whole, texts.get(texts.size() - 1));
        String evidence = fromEngine ? whole.substring(server.start()) : whole;

        Rule rule = Stream.concat(ENGINE_RULES.stream(), fromEngine ? Stream.empty() : TRANSPORT_RULES.stream())
                .filter(candidate -> candidate.pattern().matcher(evidence).find())
                .findFirst()
                .orElseGet(() -> new Rule("", byState(chain, fromEngine), ""));
        // Scrubbed before it is cut, since half a secret would not be recognised.
        String said = StringUtils.abbreviate(StringUtils.normalizeSpace(Secrets.scrub(text)), LONGEST_MESSAGE);
        return new WarehouseFailure(rule.kind(), ("Databricks: " + said + " " + rule.advice()).strip(), thrown);
    }

    private static String unclassed(String whole, String innermost) {
        return UNCLASSED_TEXT.stream()
                .flatMap(pattern -> pattern.matcher(whole).results())
                .map(found -> found.group(1))
                .findFirst()
                .orElseGet(() -> innermost.replaceFirst("^[\\w.$]+: ", ""));
    }

    private static Kind byState(List<Throwable> chain, boolean fromEngine) {
        Set<String> states = chain.stream()
                .map(cause -> cause instanceof SQLException sql ? sql.getSQLState() : null)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        if (states.contains("40000") || states.contains("40001")) {
            return Kind.RETRY;
        } else if (states.stream().anyMatch(state -> state.startsWith("22") || state.startsWith("23"))) {
            return Kind.ROWS_REFUSED;
        }
        boolean lost = fromEngine
                ? states.contains("08S01")
                : states.isEmpty()
                        || states.contains("CONNECTION_ERROR")
                        || states.stream().anyMatch(LOST_REPLY_STATES::contains)
                        || chain.stream().anyMatch(SQLTimeoutException.class::isInstance);
        return lost ? Kind.OUTCOME_UNKNOWN : Kind.FINAL;
    }
}
