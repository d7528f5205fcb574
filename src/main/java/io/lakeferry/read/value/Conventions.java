package io.lakeferry.read.value;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.EnumUtils;

/**
 * Settles day order and decimal marks for a batch. A column's own values in the same file come first. Without those,
 * the file's other columns and the load's other files of the same dialect count, and only if they all agree.
 */
public final class Conventions {
    private final Map<String, String> remembered;

    /** From the passes before: the answers, and the files that had none. */
    private final Map<Place, Answer> settled = new HashMap<>();

    private final Map<String, String> refusals = new HashMap<>();

    /** By {@link #key}, in which an empty column stands for all columns together. */
    private final Map<String, Answer> proven = new HashMap<>();

    private final List<Open> open = new ArrayList<>();

    /** One line for each column whose values were settled by others than its own. */
    private final Map<String, String> borrowings = new TreeMap<>();

    /**
     * One table of one file, with the evidence of each of its slots.
     *
     * @param dialect files that differ in it come from different programs, and prove nothing about each other
     */
    public record Sheet(
            String file,
            String member,
            String dialect,
            boolean pointIsDecimal,
            List<Slot> slots,
            List<Evidence> evidence) {}

    private record Place(String member, String dialect, String column, Question question) {}

    /** Ambiguous values that were staged on an assumption. */
    private record Open(String file, Place place, Clues clues, Answer siblings, boolean pointIsDecimal) {}

    public Conventions(Map<String, String> remembered) {
        this.remembered = Map.copyOf(remembered);
        startPass();
    }

    /** Forgets what this pass's files proved, since the next may have fewer. */
    public void startPass() {
        open.clear();
        proven.clear();
        borrowings.clear();
        remembered.forEach((key, value) -> proven.put(key, EnumUtils.getEnum(Answer.class, value, Answer.BOTH)));
    }

    /** Why an earlier pass found that the file cannot be read. */
    public Optional<String> refusal(String file) {
        return Optional.ofNullable(refusals.get(file));
    }

    /** The beliefs for a sheet's next rows. The preview is a dry run of its first ones. */
    public List<Belief> beliefs(Sheet sheet, Sheet preview, IntFunction<Form> forms, Predicate<Integer> freeText) {
        List<Belief.Assumption> orders = assumptions(Question.DAY_ORDER, sheet, preview);
        List<Belief.Assumption> marks = assumptions(Question.DECIMAL_MARK, sheet, preview);
        return IntStream.range(0, orders.size())
                .mapToObj(i -> new Belief(forms.apply(i), freeText.test(i), orders.get(i), marks.get(i)))
                .toList();
    }

    private List<Belief.Assumption> assumptions(Question question, Sheet sheet, Sheet preview) {
        Answer siblings = siblings(question, sheet).and(siblings(question, preview));
        List<Belief.Assumption> assumptions = new ArrayList<>();
        for (int i = 0; i < sheet.slots().size(); i++) {
            Place place = new Place(
                    sheet.member(),
                    sheet.dialect(),
                    sheet.slots().get(i).column().name(),
                    question);
            Answer known = sheet.evidence()
                    .get(i)
                    .clues(question)
                    .proven
                    .orElse(settled.getOrDefault(place, Answer.NONE))
                    .orElse(preview.evidence().get(i).clues(question).proven);
            Answer likely = known.orElse(borrowed(place, siblings, sheet.pointIsDecimal()));
            assumptions.add(new Belief.Assumption(likely.orElse(question.firstTry), known.isClear()));
        }
        return assumptions;
    }

    /** Takes in a sheet of a file that succeeded. */
    public void add(Sheet sheet) {
        for (Question question : Question.values()) {
            Answer siblings = siblings(question, sheet);
            for (int i = 0; i < sheet.slots().size(); i++) {
                String column = sheet.slots().get(i).column().name();
                Clues clues = sheet.evidence().get(i).clues(question);
                prove(question, sheet.dialect(), column, proof(question, sheet, i));
                if (clues.assumed != Answer.NONE && (clues.assumed != clues.proven || clues.misfit)) {
                    open.add(new Open(
                            sheet.file(),
                            new Place(sheet.member(), sheet.dialect(), column, question),
                            clues,
                            siblings,
                            sheet.pointIsDecimal()));
                }
            }
        }
    }

    /** Whether every assumption held, in the columns that are not text. If not, the next pass knows better. */
    public boolean settle(Set<String> textColumns) {
        boolean held = true;
        for (Open assumption : open) {
            Place place = assumption.place();
            Clues clues = assumption.clues();
            Answer answer = clues.proven.orElse(borrowed(place, assumption.siblings(), assumption.pointIsDecimal()));
            settled.put(place, answer);
            if (textColumns.contains(place.column())) {
                continue;
            }
            held &= answer.isClear() && answer == clues.assumed && !clues.misfit;
            boolean byDefault = answer == Answer.POINT && assumption.pointIsDecimal();
            if (answer.isClear() && !clues.proven.isClear() && !byDefault && clues.ambiguous != null) {
                borrowings.putIfAbsent(
                        key(place.question(), "", place.column()),
                        clues.ambiguous.in(place.column()) + " is read with " + answer.wording()
                                + ", as other columns or files of this load show.");
            } else if (!answer.isClear()) {
                refusals.putIfAbsent(
                        assumption.file(),
                        Objects.requireNonNull(clues.ambiguous).in(place.column()) + " can be read in two ways, and "
                                + (answer == Answer.NONE
                                        ? "no value shows "
                                        : "other columns or files of this load disagree on ")
                                + place.question().wording + ". " + place.question().advice);
            }
        }
        return held;
    }

    /** All that the load's values have proven. */
    public Map<String, String> remembered() {
        Map<String, String> all = new TreeMap<>();
        proven.forEach((key, answer) -> all.put(key, answer.name()));
        return all;
    }

    /** Says where {@link #settle} went by other values than a column's own. */
    public List<String> borrowings() {
        return List.copyOf(borrowings.values());
    }

    /** The options that say what values have proven, where all columns agree. */
    public Map<String, String> choices() {
        Map<String, String> choices = new TreeMap<>();
        for (Question question : Question.values()) {
            Answer all = proven.entrySet().stream()
                    .filter(entry -> entry.getKey().startsWith(question.key))
                    .map(Map.Entry::getValue)
                    .reduce(Answer.NONE, Answer::and);
            switch (all) {
                case DAY_FIRST -> choices.put("dateFormat", "dd/MM/yyyy");
                case MONTH_FIRST -> choices.put("dateFormat", "MM/dd/yyyy");
                case POINT -> choices.put("decimalSeparator", "point");
                case COMMA -> choices.put("decimalSeparator", "comma");
                case NONE, BOTH -> {}
            }
        }
        return choices;
    }

    private Answer borrowed(Place place, Answer siblings, boolean pointIsDecimal) {
        Question question = place.question();
        Answer column = proven.getOrDefault(key(question, place.dialect(), place.column()), Answer.NONE);
        if (column == Answer.NONE && question == Question.DECIMAL_MARK && pointIsDecimal) {
            column = Answer.POINT;
        }
        Answer near = column.and(siblings);
        return near != Answer.NONE ? near : proven.getOrDefault(key(question, place.dialect(), ""), Answer.NONE);
    }

    private void prove(Question question, String dialect, String column, Answer answer) {
        if (answer != Answer.NONE) {
            proven.merge(key(question, dialect, column), answer, Answer::and);
            proven.merge(key(question, dialect, ""), answer, Answer::and);
        }
    }

    private static String key(Question question, String dialect, String column) {
        return question.key + dialect + "." + column.toLowerCase(Locale.ROOT);
    }

    private static Answer siblings(Question question, Sheet sheet) {
        Answer all = Answer.NONE;
        for (int i = 0; i < sheet.slots().size(); i++) {
            all = all.and(proof(question, sheet, i));
        }
        return all;
    }

    /** A column of text proves nothing, whatever some of its values look like. Nor does what the file does not hold. */
    private static Answer proof(Question question, Sheet sheet, int slot) {
        if (sheet.slots().get(slot).field().added()) {
            return Answer.NONE;
        }
        Evidence evidence = sheet.evidence().get(slot);
        Answer answer = evidence.clues(question).proven;
        boolean guessed = sheet.slots().get(slot).typing() == Slot.Typing.GUESSED;
        return answer != Answer.NONE && guessed && evidence.form() == Form.TEXT ? Answer.NONE : answer;
    }
}
