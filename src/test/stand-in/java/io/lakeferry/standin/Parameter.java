package io.lakeferry.standin;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/** The value for one {@code ?}. Both protocols send it as text, or as null. */
record Parameter(int ordinal, String type, String text) {
    Object value(SparkSession session) {
        if (text == null) {
            return null;
        }
        DataType dataType = DataType.fromDDL(type);
        Option<String> zone = Option.apply(session.conf().get("spark.sql.session.timeZone"));
        Cast cast = new Cast(Literal.create(text, DataTypes.StringType), dataType, zone, EvalMode.ANSI());
        return CatalystTypeConverters.convertToScala(cast.eval(null), dataType);
    }
}
