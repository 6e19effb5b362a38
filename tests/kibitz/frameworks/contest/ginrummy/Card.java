package ginrummy;

/** A stand-in for the contest's card, written from a description of it. It has no equals. */
public class Card {
    static final Card[] ALL = new Card[52];
    public final int rank, suit;

    Card(int rank, int suit) {
        this.rank = rank;
        this.suit = suit;
    }

    public static Card getCard(int rank, int suit) {
        if (ALL[13 * suit + rank] == null) ALL[13 * suit + rank] = new Card(rank, suit);
        return ALL[13 * suit + rank];
    }

    public int getId() { return 13 * suit + rank; }

    public String toString() { return "" + "A23456789TJQK".charAt(rank) + "CHSD".charAt(suit); }
}
