package io.lakeferry.standin;

import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;

/** A failed statement, as the client is told of it. */
final class SqlError extends RuntimeException {
    /** What Databricks gives an error that has no class. */
    static final String UNCLASSIFIED = "42000";

    private final String sqlState;

    SqlError(String sqlState, String message) {
        super(message);
        this.sqlState = sqlState;
    }

    SqlError(String errorClass, String sqlState, String message) {
        this(sqlState, "[" + errorClass + "] " + message + " SQLSTATE: " + sqlState);
    }

    /** Looks through the wrappers that Spark puts round an error inside a task. */
    static SqlError of(Throwable failure) {
        SqlError own = ExceptionUtils.throwableOfType(failure, SqlError.class);
        if (own != null) {
            return own;
        }
        List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
        for (Throwable cause : chain) {
            if (cause instanceof SparkThrowable spark
                    && spark.getCondition() != null
                    && !spark.getCondition().equals("TASK_WRITE_FAILED")) {
                return classified(cause, spark.getCondition(), spark.getSqlState());
            }
        }
        return new SqlError(UNCLASSIFIED, failure.toString());
    }

    static SqlError noSuchCatalog(String catalog) {
        return new SqlError("NO_SUCH_CATALOG_EXCEPTION", "42704", "Catalog '" + catalog + "' was not found.");
    }

    String sqlState() {
        return sqlState;
    }

    private static SqlError classified(Throwable cause, String errorClass, String sqlState) {
        if (errorClass.equals("REQUIRES_SINGLE_PART_NAMESPACE")) {
            // Spark takes an unknown catalog for the first part of a schema's name.
            String namespace = ((SparkThrowable) cause).getMessageParameters().toString();
            return noSuchCatalog(namespace.replaceAll(".*?`([^`]*)`\\..*", "$1"));
        }
        String message = cause.getMessage();
        SqlError error = new SqlError(
                Objects.requireNonNullElse(sqlState, UNCLASSIFIED),
                message.contains("[" + errorClass + "]") ? message : "[" + errorClass + "] " + message);
        error.initCause(cause.getCause());
        return error;
    }
}
