package io.lakeferry.read.value;

import java.util.ArrayList;
import java.util.Arrays;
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
 * the file's other columns and the load's other files count, and only if they all agree.
 */
public final class Conventions {
    private final Map<String, String> remembered;

    /** From the passes before: the answers, and the files that had none. */
    private final Map<Place, Answer> settled = new HashMap<>();

    private final Map<String, String> refusals = new HashMap<>();

    /** By question and column, and under the question alone for all columns together. */
    private final Map<String, Answer> proven = new HashMap<>();

    private final List<Open> open = new ArrayList<>();

    /** One table of one file, with the evidence of each of its slots. */
    public record Sheet(
            String file, String member, boolean pointIsDecimal, List<Slot> slots, List<Evidence> evidence) {}

    private record Place(String member, String column, Question question) {}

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
        remembered.forEach((key, value) -> {
            for (Question question : Question.values()) {
                if (key.startsWith(question.key)) {
                    prove(
                            question,
                            key.substring(question.key.length()),
                            EnumUtils.getEnum(Answer.class, value, Answer.BOTH));
                }
            }
        });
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
            Place place =
                    new Place(sheet.member(), sheet.slots().get(i).column().name(), question);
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
                prove(question, column, proof(question, sheet, i));
                if (clues.assumed != Answer.NONE && (clues.assumed != clues.proven || clues.misfit)) {
                    open.add(new Open(
                            sheet.file(),
                            new Place(sheet.member(), column, question),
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
            if (!answer.isClear()) {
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
        Map<String, String> all = new TreeMap<>(remembered);
        proven.forEach((key, answer) -> all.put(key, answer.name()));
        Arrays.stream(Question.values()).forEach(question -> all.remove(question.key));
        return all;
    }

    /** The options that say what values have proven, where all columns agree. */
    public Map<String, String> choices() {
        Map<String, String> choices = new TreeMap<>();
        for (Question question : Question.values()) {
            switch (proven.getOrDefault(question.key, Answer.NONE)) {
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
        Answer column = proven.getOrDefault(key(question, place.column()), Answer.NONE);
        if (column == Answer.NONE && question == Question.DECIMAL_MARK && pointIsDecimal) {
            column = Answer.POINT;
        }
        Answer near = column.and(siblings);
        return near != Answer.NONE ? near : proven.getOrDefault(question.key, Answer.NONE);
    }

    private void prove(Question question, String column, Answer answer) {
        if (answer != Answer.NONE) {
            proven.merge(key(question, column), answer, Answer::and);
            proven.merge(question.key, answer, Answer::and);
        }
    }

    private static String key(Question question, String column) {
        return question.key + column.toLowerCase(Locale.ROOT);
    }

    private static Answer siblings(Question question, Sheet sheet) {
        Answer all = Answer.NONE;
        for (int i = 0; i < sheet.slots().size(); i++) {
            all = all.and(proof(question, sheet, i));
        }
        return all;
    }

    /** A column of text proves nothing, whatever some of its values look like. */
    private static Answer proof(Question question, Sheet sheet, int slot) {
        Evidence evidence = sheet.evidence().get(slot);
        Answer answer = evidence.clues(question).proven;
        boolean guessed = sheet.slots().get(slot).typing() == Slot.Typing.GUESSED;
        return answer != Answer.NONE && guessed && evidence.form() == Form.TEXT ? Answer.NONE : answer;
    }
}
