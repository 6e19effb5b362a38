{% if opening %}
{{ opening }}

{% endif %}
import java.util.*;

/** A gin bot for the contest's engine. One object plays a whole game. `kibitz bot check --trace` shows what it prints. */
public class {{ name }} implements GinRummyPlayer {
    // A knob: `kibitz match` can set it, as {{ name }}.java:KNOCK_AT=5, and `kibitz tune --bot` can tune it.
    static final int KNOCK_AT = 10;

    int me, upcard, drawn;
    long hand;
    boolean defending;

    /** Is called at the start of each hand. */
    public void startGame(int me, int starter, Card[] cards) {
        this.me = me;
        hand = setOf(Arrays.asList(cards));
        defending = false;
    }

    public boolean willDrawFaceUpCard(Card card) {
        upcard = number(card);
        return (unmelded(hand | 1L << upcard) >> upcard & 1) == 0;
    }

    /** The card is null if the other player drew it from the stock. */
    public void reportDraw(int player, Card card) {
        if (player == me) hand |= 1L << (drawn = number(card));
    }

    public Card getDiscard() {
        int best = -1;
        for (int card : members(drawn == upcard ? hand & ~(1L << drawn) : hand)) {
            if (best < 0 || deadwood(hand & ~(1L << card)) < deadwood(hand & ~(1L << best))) best = card;
        }
        return card(best);
    }

    public void reportDiscard(int player, Card card) {
        if (player == me) hand &= ~(1L << number(card));
    }

    /** Is asked after each of its discards, when null plays on; and after the other player has knocked. */
    public ArrayList<ArrayList<Card>> getFinalMelds() {
        return defending || deadwood(hand) <= KNOCK_AT ? melds(hand) : null;
    }

    public void reportFinalMelds(int player, ArrayList<ArrayList<Card>> melds) {
        defending = player != me;
    }

    public void reportLayoff(int player, Card card, ArrayList<Card> meld) {}

    public void reportFinalHand(int player, ArrayList<Card> cards) {}

    public void reportScores(int[] scores) {}

{% include "gin/Melds.java" %}
}
