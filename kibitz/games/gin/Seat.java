{% if opening %}
{{ opening }}

{% endif %}
import java.io.*;
import java.util.*;

/** Seats a kibitz bot in the gin contest's engine. It passes each call to one kibitz process, which all its objects share. */
public class {{ name }} implements GinRummyPlayer {
    static final String[] COMMAND = { {{- command | join(", ") -}} };
    static final String FOLDER = {{ folder }};

    static final String RANKS = "A23456789TJQK", SUITS = "CHSD";
    static PrintStream requests;
    static BufferedReader answers;
    static int objects;
    final int id = start();

    static synchronized int start() {
        try {
            if (requests == null) {
                Process kibitz = new ProcessBuilder(COMMAND).directory(new File(FOLDER)).redirectError(ProcessBuilder.Redirect.INHERIT).start();
                requests = new PrintStream(kibitz.getOutputStream(), true);
                answers = new BufferedReader(new InputStreamReader(kibitz.getInputStream()));
            }
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        call(++objects + " new");
        return objects;
    }

    static synchronized String call(String words) {
        try {
            requests.println(words);
            return Objects.requireNonNull(answers.readLine(), "kibitz has stopped: see its message above");
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    public void startGame(int me, int starter, Card[] hand) {
        call(id + " startGame " + me + " " + starter + " " + names(Arrays.asList(hand)));
    }

    public boolean willDrawFaceUpCard(Card card) {
        return call(id + " willDrawFaceUpCard " + name(card)).equals("true");
    }

    public void reportDraw(int player, Card card) {
        call(id + " reportDraw " + player + " " + name(card));
    }

    public Card getDiscard() {
        return card(call(id + " getDiscard"));
    }

    public void reportDiscard(int player, Card card) {
        call(id + " reportDiscard " + player + " " + name(card));
    }

    public ArrayList<ArrayList<Card>> getFinalMelds() {
        String answer = call(id + " getFinalMelds");
        if (answer.equals("null")) return null;
        ArrayList<ArrayList<Card>> melds = new ArrayList<>();
        for (StringTokenizer groups = new StringTokenizer(answer); groups.hasMoreTokens(); ) {
            melds.add(new ArrayList<>());
            for (String name : groups.nextToken().split(",")) melds.get(melds.size() - 1).add(card(name));
        }
        return melds;
    }

    public void reportFinalMelds(int player, ArrayList<ArrayList<Card>> melds) {
        StringBuilder words = new StringBuilder(id + " reportFinalMelds " + player);
        for (ArrayList<Card> meld : melds) words.append(" ").append(names(meld));
        call(words.toString());
    }

    public void reportScores(int[] scores) {
        call(id + " reportScores " + scores[0] + " " + scores[1]);
    }

    public void reportLayoff(int player, Card card, ArrayList<Card> meld) {}

    public void reportFinalHand(int player, ArrayList<Card> hand) {}

    static Card card(String name) {
        return Card.getCard(RANKS.indexOf(name.charAt(0)), SUITS.indexOf(name.charAt(1)));
    }

    static String name(Card card) {
        return card == null ? "-" : "" + RANKS.charAt(card.rank) + SUITS.charAt(card.suit);
    }

    static String names(List<Card> cards) {
        StringJoiner names = new StringJoiner(",");
        for (Card card : cards) names.add(name(card));
        return names.toString();
    }
}
