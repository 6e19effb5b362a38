    // Cards are numbered 13 * suit + rank, with the suits as clubs, diamonds, hearts, spades. A set of them is a long.

    static final long DECK = (1L << 52) - 1, ONE_SUIT = (1L << 13) - 1, ONE_RANK = 1L | 1L << 13 | 1L << 26 | 1L << 39;
    static final int[] OUR_SUITS = {0, 2, 3, 1}, ENGINE_SUITS = {0, 3, 1, 2};

    static int number(Card card) { return 13 * OUR_SUITS[card.suit] + card.rank; }
    static Card card(int number) { return Card.getCard(number % 13, ENGINE_SUITS[number / 13]); }
    static int count(long cards) { return Long.bitCount(cards); }
    static int value(int card) { return Math.min(card % 13 + 1, 10); }
    static long rankOf(int card) { return ONE_RANK << card % 13; }
    static long above(long cards) { return (cards & ~(ONE_RANK << 12)) << 1; }
    static long below(long cards) { return (cards & ~ONE_RANK) >> 1; }

    static long setOf(Iterable<Card> cards) {
        long set = 0;
        for (Card card : cards) set |= 1L << number(card);
        return set;
    }

    static int[] members(long cards) {
        int[] members = new int[count(cards)];
        for (int place = 0; cards != 0; cards &= cards - 1) members[place++] = Long.numberOfTrailingZeros(cards);
        return members;
    }

    static int points(long cards) {
        int points = 0;
        for (int card : members(cards)) points += value(card);
        return points;
    }

    static long inRuns(long cards) {
        long middles = cards & above(cards) & below(cards);
        return middles | middles << 1 | middles >> 1;
    }

    static long inSets(long cards) {
        long clubs = cards, diamonds = cards >> 13, hearts = cards >> 26, spades = cards >> 39;
        return cards & ((clubs & diamonds & (hearts | spades) | hearts & spades & (clubs | diamonds)) & ONE_SUIT) * ONE_RANK;
    }

    /** Whether a card would form a meld with cards of the hand, be it a useful one or not. */
    static boolean inSomeMeld(long hand, int card) {
        long together = hand | 1L << card;
        return ((inRuns(together) | inSets(together)) >> card & 1) == 1;
    }

    /** The cards to put in sets, for the least deadwood. The best runs are then all that remain. */
    static long bestSets(long hand) {
        long candidates = inSets(hand), best = 0;
        if ((candidates & inRuns(hand)) == 0) return candidates;
        for (long sets = candidates; sets != 0; sets = sets - 1 & candidates) {
            if (inSets(sets) == sets && points(sets | inRuns(hand & ~sets)) > points(best | inRuns(hand & ~best))) best = sets;
        }
        return best;
    }

    static long unmelded(long hand) {
        long rest = hand & ~bestSets(hand);
        return rest & ~inRuns(rest);
    }

    static int deadwood(long hand) { return points(unmelded(hand)); }

    /** The melds that leave the least deadwood. */
    static ArrayList<ArrayList<Card>> melds(long hand) {
        ArrayList<ArrayList<Card>> melds = new ArrayList<>();
        long sets = bestSets(hand), runs = inRuns(hand & ~sets);
        for (int rank = 0; rank < 13; rank++) {
            if ((sets & rankOf(rank)) != 0) melds.add(new ArrayList<>());
            for (int card : members(sets & rankOf(rank))) melds.get(melds.size() - 1).add(card(card));
        }
        for (int card : members(runs)) {
            if ((below(1L << card) & runs) == 0) melds.add(new ArrayList<>());
            melds.get(melds.size() - 1).add(card(card));
        }
        return melds;
    }
