package ginrummy;

import java.util.*;

/** A stand-in for the contest's engine. It plays the two classes named, and prints the scores after each hand.
 *  A line of input is a deal: the starter, two hands, the upcard and the stock from the top. */
public class Engine {
    static GinRummyPlayer[] players = new GinRummyPlayer[2];
    static int[] scores = new int[2];

    public static void main(String[] names) throws Exception {
        java.io.PrintStream results = System.out;
        System.setOut(System.err);
        for (int seat = 0; seat < 2; seat++) players[seat] = (GinRummyPlayer) Class.forName(names[seat]).getConstructor().newInstance();
        for (Scanner input = new Scanner(System.in); input.hasNextLine(); ) {
            String[] words = input.nextLine().split(" ");
            LinkedList<Card> deck = new LinkedList<>();
            for (int place = 1; place < words.length; place++) {
                deck.add(Card.getCard("A23456789TJQK".indexOf(words[place].charAt(0)), "CHSD".indexOf(words[place].charAt(1))));
            }
            play(Integer.parseInt(words[0]), deck);
            for (GinRummyPlayer player : players) player.reportScores(scores.clone());
            results.println(scores[0] + " " + scores[1]);
        }
    }

    static void play(int mover, LinkedList<Card> deck) {
        List<ArrayList<Card>> hands = List.of(new ArrayList<>(deck.subList(0, 10)), new ArrayList<>(deck.subList(10, 20)));
        deck.subList(0, 20).clear();
        for (int seat = 0; seat < 2; seat++) players[seat].startGame(seat, mover, hands.get(seat).toArray(new Card[0]));
        LinkedList<Card> pile = new LinkedList<>(List.of(deck.pop()));
        for (int declines = 0, turns = 0; deck.size() > 2; mover = 1 - mover) {
            boolean takes = (turns > 0 || declines < 2) && players[mover].willDrawFaceUpCard(pile.peek());
            if (!takes && turns == 0 && declines++ < 2) continue;
            Card drawn = takes ? pile.pop() : deck.pop();
            for (int seat = 0; seat < 2; seat++) players[seat].reportDraw(mover, takes || seat == mover ? drawn : null);
            hands.get(mover).add(drawn);
            Card discard = players[mover].getDiscard();
            if (!hands.get(mover).remove(discard) || takes && discard == drawn) throw new IllegalStateException("discard");
            for (GinRummyPlayer player : players) player.reportDiscard(mover, discard);
            pile.push(discard);
            turns++;
            ArrayList<ArrayList<Card>> melds = players[mover].getFinalMelds();
            if (melds != null) {
                score(mover, melds, hands);
                return;
            }
        }
    }

    static void score(int knocker, ArrayList<ArrayList<Card>> melds, List<ArrayList<Card>> hands) {
        for (GinRummyPlayer player : players) player.reportFinalMelds(knocker, melds);
        ArrayList<ArrayList<Card>> defence = players[1 - knocker].getFinalMelds();
        for (GinRummyPlayer player : players) player.reportFinalMelds(1 - knocker, defence);
        List<Card> loose = without(hands.get(1 - knocker), defence);
        int own = points(without(hands.get(knocker), melds));
        if (own > 10) throw new IllegalStateException("knock");
        for (int place = 0; own > 0 && place < loose.size(); place++) {
            for (ArrayList<Card> meld : melds) {
                if (fits(loose.get(place), meld)) {
                    for (GinRummyPlayer player : players) player.reportLayoff(1 - knocker, loose.get(place), new ArrayList<>(meld));
                    meld.add(loose.remove(place));
                    place = -1;
                    break;
                }
            }
        }
        int other = points(loose);
        if (own == 0) scores[knocker] += 25 + other;
        else if (own < other) scores[knocker] += other - own;
        else scores[1 - knocker] += 25 + own - other;
        for (int seat = 0; seat < 2; seat++) for (GinRummyPlayer player : players) player.reportFinalHand(seat, hands.get(seat));
    }

    static boolean fits(Card card, List<Card> meld) {
        if (meld.get(0).rank == meld.get(1).rank) return card.rank == meld.get(0).rank;
        return meld.stream().anyMatch(other -> other.suit == card.suit && Math.abs(other.rank - card.rank) == 1);
    }

    static List<Card> without(List<Card> hand, ArrayList<ArrayList<Card>> melds) {
        List<Card> loose = new ArrayList<>(hand);
        for (List<Card> meld : melds) for (Card card : meld) if (!loose.remove(card)) throw new IllegalStateException("melds");
        loose.sort(Comparator.comparing(card -> 13 * "CDHS".indexOf(card.toString().charAt(1)) + card.rank));
        return loose;
    }

    static int points(List<Card> cards) {
        return cards.stream().mapToInt(card -> Math.min(card.rank + 1, 10)).sum();
    }
}
