package io.lakeferry.read.value;

import io.lakeferry.read.format.Shown;
import io.lakeferry.table.Column;
import io.lakeferry.table.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a column's values have been, and how they were staged. Adding up the parts of a file in order gives the whole. */
public final class Evidence {
    /** A column with more different words than this is plain text, and gets no warning. */
    private static final int FEW = 10;

    static final int USUAL_DIGITS = 18;

    /** A DECIMAL leaves room for values ten thousand times as large. */
    static final int SPARE_DIGITS = 4;

    private static final Pattern MONEY = Pattern.compile("[-(]?(\\p{Sc}\\h?-?\\d[\\d.,]*|\\d[\\d.,\\h]*\\p{Sc})\\)?");
    private static final Pattern SHORT_YEAR =
            Pattern.compile("\\d\\d?/\\d\\d?/\\d\\d|\\d\\d[.-]\\d\\d[.-]\\d\\d|\\d\\d?-[A-Za-z]{3}-\\d\\d");

    final Clues dayOrder = new Clues();
    final Clues decimalMark = new Clues();

    long numbers;
    long times;
    long booleans;
    long texts;
    long doubtful;

    @Nullable
    Sighting firstNumber;

    @Nullable
    Sighting firstTime;

    @Nullable
    Sighting firstBoolean;

    @Nullable
    Sighting firstDoubtful;

    @Nullable
    Sighting repeatedHour;

    final List<Sighting> words = new ArrayList<>();
    boolean freeText;

    int wholeDigits;
    int scale;
    boolean beyondLong;
    boolean hasFraction;
    double sum;
    boolean hasTime;
    int truths;

    /** Whether a time has no place in UTC, which is a bad row if the column holds timestamps. */
    boolean misplacedTime;

    /** Null while all values fit the column as it is. */
    @Nullable
    Room room;

    /** Set when files are added up: one of them disagreed with itself. */
    private @Nullable String disagreement;

    boolean wrongAsText;
    boolean wrongAsValues;
    boolean wrongAsInstants;

    Clues clues(Question question) {
        return question == Question.DAY_ORDER ? dayOrder : decimalMark;
    }

    void addWord(Sighting word) {
        for (Sighting known : words) {
            if (known.value().equals(word.value())) {
                return;
            }
        }
        if (!freeText) {
            words.add(word);
            freeText = words.size() > FEW;
        }
    }

    /** Adds later rows of the same file. */
    public void addRows(Evidence later) {
        dayOrder.add(later.dayOrder);
        decimalMark.add(later.decimalMark);
        add(later);
    }

    /** Adds another file, which may follow other conventions. */
    public void addFile(Evidence file) {
        if (disagreement == null) {
            disagreement = file.disagreement();
        }
        add(file);
    }

    private void add(Evidence later) {
        numbers += later.numbers;
        times += later.times;
        booleans += later.booleans;
        texts += later.texts;
        doubtful += later.doubtful;
        firstNumber = Sighting.first(firstNumber, later.firstNumber);
        firstTime = Sighting.first(firstTime, later.firstTime);
        firstBoolean = Sighting.first(firstBoolean, later.firstBoolean);
        firstDoubtful = Sighting.first(firstDoubtful, later.firstDoubtful);
        repeatedHour = Sighting.first(repeatedHour, later.repeatedHour);
        later.words.forEach(this::addWord);
        freeText |= later.freeText;
        wholeDigits = Math.max(wholeDigits, later.wholeDigits);
        scale = Math.max(scale, later.scale);
        beyondLong |= later.beyondLong;
        hasFraction |= later.hasFraction;
        room = Room.both(room, later.room);
        sum += later.sum;
        hasTime |= later.hasTime;
        truths |= later.truths;
        misplacedTime |= later.misplacedTime;
        wrongAsText |= later.wrongAsText;
        wrongAsValues |= later.wrongAsValues;
        wrongAsInstants |= later.wrongAsInstants;
    }

    /** Names two values of one file that follow opposite conventions, with advice; null if there are none. */
    public @Nullable String disagreement() {
        for (Question question : Question.values()) {
            Clues clues = clues(question);
            if (clues.proof != null && clues.contradiction != null) {
                return clues.proof.described() + " and " + clues.contradiction.described() + " disagree on "
                        + question.wording + ". " + question.advice;
            }
        }
        return disagreement;
    }

    /** The narrowest type that holds every value exactly. */
    public ColumnType type() {
        long typed = numbers + times + booleans;
        if (freeText || texts > 0 || typed == 0 || disagreement() != null) {
            return ColumnType.STRING;
        } else if (numbers == typed) {
            return numberType();
        } else if (times == typed) {
            return hasTime ? ColumnType.TIMESTAMP : ColumnType.DATE;
        }
        return booleans == typed && Truth.provesBoolean(truths) ? ColumnType.BOOLEAN : ColumnType.STRING;
    }

    private ColumnType numberType() {
        int digits = wholeDigits + scale;
        if (digits > ColumnType.MAX_DIGITS || (doubtful > 0 && !hasFraction)) {
            return ColumnType.STRING;
        }
        return scale == 0 && !beyondLong
                ? ColumnType.BIGINT
                : ColumnType.decimal(
                        digits + SPARE_DIGITS <= USUAL_DIGITS ? USUAL_DIGITS : ColumnType.MAX_DIGITS, scale);
    }

    public Form form() {
        return !freeText && numbers + times + booleans + texts == 0 ? Form.UNKNOWN : Form.of(type());
    }

    public @Nullable Room room() {
        return room;
    }

    public boolean isFreeText() {
        return freeText;
    }

    public boolean hasMisplacedTime() {
        return misplacedTime;
    }

    /** Whether a cast to the guessed type gives every staged value back as the file meant it. */
    public boolean isStagedRight() {
        return !switch (Form.of(type())) {
            case TEXT, UNKNOWN -> wrongAsText;
            case VALUES -> wrongAsValues;
            case INSTANTS -> wrongAsInstants;
        };
    }

    /** What the user may not expect of the column, whose type is given. */
    public Optional<String> warning(Column column) {
        String start = "Column " + column.name();
        if (column.type().kind() != ColumnType.Kind.STRING) {
            return Optional.ofNullable(repeatedHour)
                    .map(time -> start + " has times in the hour that clocks repeat, such as " + time.described()
                            + ". They are read as the first of the two.");
        } else if (freeText || texts > numbers + times + booleans) {
            return nearMiss(column.name())
                    .map(advice -> start + " is text because of values such as "
                            + words.get(0).described() + ". " + advice);
        } else if (disagreement != null) {
            return Optional.of(start + " is text because " + disagreement);
        } else if (wholeDigits + scale > ColumnType.MAX_DIGITS && texts + times + booleans == 0) {
            return Optional.of(start + " is text because its numbers need more than " + ColumnType.MAX_DIGITS
                    + " digits. Choose a type with types=" + column.name() + ":double.");
        }
        return exceptions()
                .map(
                        values -> start + " is text only because of " + values
                                + ". That suits codes. List them in nullIf if they mean that there is no value, or choose a type with types. For a header of two rows, see skipRows.");
    }

    /** Advice for a column whose first words are all values that only an option may turn into a type. */
    private Optional<String> nearMiss(String column) {
        List<String> values = words.stream().map(Sighting::value).toList();
        if (values.isEmpty()) {
            return Optional.empty();
        } else if (values.stream().allMatch(MONEY.asMatchPredicate())) {
            return Optional.of("To load amounts without their currency sign, set types=" + column + ":decimal(18,2).");
        }
        return values.stream().allMatch(SHORT_YEAR.asMatchPredicate())
                ? Optional.of("To load dates with two-digit years, set dateFormat, such as dateFormat="
                        + shortYearPattern(values.get(0)) + ".")
                : Optional.empty();
    }

    private static String shortYearPattern(String example) {
        String mark = example.replaceFirst("\\d+(.).*", "$1");
        return String.join(mark, "d", example.matches(".*\\p{Alpha}.*") ? "MMM" : "M", "yy");
    }

    /** The values that keep a column from the type of most of its values. */
    private Optional<String> exceptions() {
        long sure = hasFraction ? numbers : numbers - doubtful;
        long most = Math.max(Math.max(sure, times), Truth.provesBoolean(truths) ? booleans : 0);
        if (most == 0 || most * 2 < numbers + times + booleans + texts) {
            return Optional.empty();
        }
        List<@Nullable Sighting> odd = new ArrayList<>(words);
        odd.add(most != sure ? firstNumber : hasFraction ? null : firstDoubtful);
        odd.add(most != sure && most == times ? null : firstTime);
        odd.add(most != sure && most != times ? null : firstBoolean);
        return Optional.of(Shown.some(
                odd.stream().filter(Objects::nonNull).map(Sighting::described).toList()));
    }
}
