import java.io.*;
import java.lang.reflect.*;
import java.util.*;

/** Seats an entry of the gin contest at kibitz's table. Each line of input is a JSON object, which may hold calls. */
public class KibitzSeat {
    static final String RANKS = "A23456789TJQK", SUITS = "CHSD";
    static final int MOST_PRINTED = 16_000; // bytes for each answer
    static int printed;

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        PrintStream table = System.out, errors = System.err;
        divertPrinting(errors);
        GinRummyPlayer player = null;
        try {
            for (String line; (line = input.readLine()) != null; printed = 0) {
                String[] parts = line.split("\"");
                if (parts[3].equals("start")) {
                    Constructor<?> constructor = Class.forName(arguments[0]).getDeclaredConstructor();
                    constructor.setAccessible(true);
                    player = (GinRummyPlayer) constructor.newInstance();
                    table.println("{\"protocol\":1}");
                } else {
                    String answer = "null";
                    for (String call : parts[7].split(";")) answer = make(player, call.split(" "));
                    if (parts[3].equals("move")) table.println("{\"move\":" + answer + "}");
                }
                table.flush();
            }
        } catch (Throwable thrown) {
            boolean wrapped = thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError;
            (wrapped ? thrown.getCause() : thrown).printStackTrace(errors);
            System.exit(1);
        }
        System.exit(0);
    }

    /** What the bot prints goes to standard error, up to a limit, and it reads nothing. */
    static void divertPrinting(PrintStream errors) {
        PrintStream limited = new PrintStream(new OutputStream() {
            public void write(int one) {
                write(new byte[] {(byte) one}, 0, 1);
            }

            public void write(byte[] bytes, int start, int length) {
                if (printed < MOST_PRINTED) errors.write(bytes, start, Math.min(length, MOST_PRINTED));
                printed = Math.min(printed + length, MOST_PRINTED);
            }
        }, true);
        System.setOut(limited);
        System.setErr(limited);
        System.setIn(new ByteArrayInputStream(new byte[0]));
    }

    /** Makes one call, and gives its result as JSON. */
    static String make(GinRummyPlayer player, String[] words) {
        switch (words[0]) {
            case "willDrawFaceUpCard":
                return String.valueOf(player.willDrawFaceUpCard(card(words[1])));
            case "getDiscard":
                return "\"" + name(player.getDiscard()) + "\"";
            case "getFinalMelds":
                return text(player.getFinalMelds());
            default:
                report(player, Integer.parseInt(words[1]), words);
                return "null";
        }
    }

    static void report(GinRummyPlayer player, int number, String[] words) {
        switch (words[0]) {
            case "startGame":
                player.startGame(number, Integer.parseInt(words[2]), cards(words[3]).toArray(new Card[0]));
                break;
            case "reportDraw":
                player.reportDraw(number, card(words[2]));
                break;
            case "reportDiscard":
                player.reportDiscard(number, card(words[2]));
                break;
            case "reportFinalMelds":
                ArrayList<ArrayList<Card>> melds = new ArrayList<>();
                for (int place = 2; place < words.length; place++) melds.add(cards(words[place]));
                player.reportFinalMelds(number, melds);
                break;
            case "reportLayoff":
                player.reportLayoff(number, card(words[2]), cards(words[3]));
                break;
            case "reportFinalHand":
                player.reportFinalHand(number, cards(words[2]));
                break;
            default:
                player.reportScores(new int[] {number, Integer.parseInt(words[2])});
        }
    }

    static Card card(String name) {
        return name.equals("-") ? null : Card.getCard(RANKS.indexOf(name.charAt(0)), SUITS.indexOf(name.charAt(1)));
    }

    static ArrayList<Card> cards(String names) {
        ArrayList<Card> cards = new ArrayList<>();
        for (String name : names.split(",")) cards.add(card(name));
        return cards;
    }

    static String name(Card card) {
        return card == null ? "null" : "" + RANKS.charAt(card.rank) + SUITS.charAt(card.suit);
    }

    static String text(ArrayList<ArrayList<Card>> melds) {
        if (melds == null) return "null";
        StringJoiner all = new StringJoiner(" ", "\"", "\"");
        for (ArrayList<Card> meld : melds) {
            StringJoiner names = new StringJoiner(",");
            for (Card card : meld) names.add(name(card));
            all.add(names.toString());
        }
        return all.toString();
    }
}
