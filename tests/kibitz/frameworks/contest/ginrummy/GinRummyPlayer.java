package ginrummy;

import java.util.ArrayList;

/** A stand-in for the contest's interface, written from a description of it. */
public interface GinRummyPlayer {
    void startGame(int me, int starter, Card[] hand);
    boolean willDrawFaceUpCard(Card card);
    void reportDraw(int player, Card card);
    Card getDiscard();
    void reportDiscard(int player, Card card);
    ArrayList<ArrayList<Card>> getFinalMelds();
    void reportFinalMelds(int player, ArrayList<ArrayList<Card>> melds);
    void reportLayoff(int player, Card card, ArrayList<Card> meld);
    void reportFinalHand(int player, ArrayList<Card> hand);
    void reportScores(int[] scores);
}
