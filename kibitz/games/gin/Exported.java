{% if opening %}
{{ opening }}

{% endif %}
import java.util.*;

public class {{ name }} implements GinRummyPlayer {
    // The rules: {{ rules_name }}

    static final int KNOCK_LIMIT = {{ rules.knock_limit }}, GIN_BONUS = {{ rules.gin_bonus }}, UNDERCUT_BONUS = {{ rules.undercut_bonus }}, STOCK_FLOOR = {{ rules.stock_floor }}, TARGET = {{ rules.target }};
    static final boolean UPCARD_LIMIT = {{ rules.upcard_limit | lower }}, LAYOFFS = {{ rules.layoffs | lower }}, KEEP_DRAWN = {{ rules.keep_drawn | lower }}, THROW_BACK = {{ rules.throw_back | lower }};

    // The weights
{% for table in tables %}

    /** {{ table.meaning }}. */
    interface {{ table.name | upper }} {
{% for key, value, meaning in table.weights %}
        double {{ key }} = {{ value }}; // {{ meaning }}
{% endfor %}
    }
{% endfor %}

    // What is known. `theirs` has the opponent's pickups that it still holds.

    int me, turns, stockLeft, knockLimit, drawn, lastThrown, knocker;
    long hand, theirs, picked, thrown, refused, knockersSets, knockersRuns;
    boolean tookUpcard, offeredSecond;
    final ArrayDeque<Integer> pile = new ArrayDeque<>();
    final int[] thrownOn = new int[52];
    final long[] swaps = new long[52];
    int[] totals = new int[2];
    double theirKnocks, theirWaits;

    public void startGame(int me, int starter, Card[] cards) {
        if (Math.max(totals[0], totals[1]) >= TARGET) {
            totals = new int[2];
            theirKnocks = theirWaits = 0;
        }
        this.me = me;
        hand = setOf(Arrays.asList(cards));
        theirs = picked = thrown = refused = turns = 0;
        stockLeft = 31;
        lastThrown = knocker = -1;
        offeredSecond = starter != me;
        pile.clear();
        Arrays.fill(swaps, 0);
    }

    void turnUp(int card) {
        pile.push(card);
        knockLimit = UPCARD_LIMIT ? value(card) : KNOCK_LIMIT;
    }

    public boolean willDrawFaceUpCard(Card card) {
        if (turns == 0) {
            turnUp(number(card));
            if (offeredSecond) refused |= 1L << number(card);
        }
        return takes(number(card));
    }

    public void reportDraw(int player, Card card) {
        if (pile.isEmpty()) turnUp(number(card));
        int top = pile.peek();
        boolean pickup = card != null && number(card) == top;
        if (pickup) pile.pop();
        else stockLeft--;
        if (player == me) {
            hand |= 1L << (drawn = number(card));
            tookUpcard = pickup;
            if (turns == 0 && !pickup) refused |= 1L << top;
        } else if (pickup) {
            theirs |= 1L << top;
            picked |= 1L << top;
        } else {
            refused |= 1L << top;
        }
    }

    /** No swap of one card for another is made twice in a hand, or two bots could trade for ever. */
    public Card getDiscard() {
        long allowed = KEEP_DRAWN || tookUpcard && !THROW_BACK ? hand & ~(1L << drawn) : hand;
        if ((allowed & ~swaps[drawn]) != 0) allowed &= ~swaps[drawn];
        int[] best = members(bestDiscards(hand, allowed, handChances()));
        int card = best[(int) (hand % 1_000_003 % best.length)];
        swaps[drawn] |= 1L << card;
        swaps[card] |= 1L << drawn;
        return card(card);
    }

    public void reportDiscard(int player, Card discard) {
        int card = number(discard);
        pile.push(card);
        thrownOn[card] = ++turns;
        if (player == me) {
            hand &= ~(1L << card);
        } else {
            theirs &= ~(1L << card);
            thrown |= 1L << (lastThrown = card);
        }
    }

    public ArrayList<ArrayList<Card>> getFinalMelds() {
        if (knocker >= 0) return melds(hand & ~bestLayoffs());
        return deadwood(hand) == 0 || deadwood(hand) <= knockLimit && knockMerit() > 0 ? melds(hand) : null;
    }

    public void reportFinalMelds(int player, ArrayList<ArrayList<Card>> melds) {
        if (knocker >= 0) return;
        knocker = player;
        knockersSets = knockersRuns = 0;
        for (ArrayList<Card> meld : melds) {
            if (meld.get(0).rank == meld.get(1).rank) knockersSets |= setOf(meld);
            else knockersRuns |= setOf(meld);
        }
        if (player != me && count(knockersSets | knockersRuns) == 10) theirWaits++;
        else if (player != me) theirKnocks++;
    }

    public void reportScores(int[] scores) {
        if (knocker == me && scores[1 - me] > totals[1 - me]) theirWaits += 0.5;
        totals = scores.clone();
    }

    public void reportLayoff(int player, Card card, ArrayList<Card> meld) {}

    public void reportFinalHand(int player, ArrayList<Card> cards) {}

    // The choices

    /** Whether to take the upcard. */
    boolean takes(int card) {
        double[] chances = handChances();
        long together = hand | 1L << card;
        long kept = together & ~Long.lowestOneBit(bestDiscards(together, hand, chances));
        return deadwood(kept) == 0 || 0 < DRAW.base
            + DRAW.melds * flag(inSomeMeld(hand, card))
            + DRAW.stays_melded * (1 - (unmelded(kept) >> card & 1))
            + DRAW.gain * (holdingMerit(kept, chances) - holdingMerit(hand, chances))
            + DRAW.late * lateness()
            + (DRAW.racing + DRAW.knock_racing * flag(deadwood(kept) <= knockLimit && knockLimit < deadwood(hand))) * racing();
    }

    /** The allowed cards that are best thrown from eleven: of the loose ones, and those that leave the least deadwood. */
    long bestDiscards(long cards, long allowed, double[] chances) {
        int least = Integer.MAX_VALUE;
        for (int card : members(allowed)) least = Math.min(least, deadwood(cards & ~(1L << card)));
        long best = 0;
        double highest = Double.NEGATIVE_INFINITY;
        for (int card : members(allowed)) {
            long kept = cards & ~(1L << card);
            if ((unmelded(cards) >> card & 1) == 0 && deadwood(kept) > least) continue;
            double merit = deadwood(kept) == 0 ? Double.POSITIVE_INFINITY : holdingMerit(kept, chances) + danger(card, chances);
            if (merit > highest + 1e-9) {
                best = 0;
                highest = merit;
            }
            if (merit >= highest - 1e-9) best |= 1L << card;
        }
        return best;
    }

    /** The merit of holding ten cards. */
    double holdingMerit(long cards, double[] chances) {
        Outs outs = new Outs(cards, unknown(), chances);
        double left = deadwood(cards), late = lateness(), canKnock = flag(left <= knockLimit);
        return (HOLDING.deadwood + HOLDING.deadwood_late * late + HOLDING.deadwood_racing * racing()) * left
            + (HOLDING.loose_cards + HOLDING.loose_racing * racing()) * count(unmelded(cards))
            + (HOLDING.outs + HOLDING.outs_late * late + HOLDING.outs_racing * racing()) * outs.live
            + (HOLDING.knock_outs + HOLDING.knock_outs_racing * racing()) * outs.toKnock
            + HOLDING.saving * outs.saving
            + (HOLDING.gin_outs + HOLDING.gin_outs_racing * racing()) * outs.toGin
            + (HOLDING.can_knock + HOLDING.can_knock_racing * racing()) * canKnock;
    }

    /** The unknown cards that would lessen the deadwood by melding, each counted at its chance of being in the stock. */
    class Outs {
        double live, saving, toGin, toKnock;

        Outs(long cards, long unknown, double[] chances) {
            long loose = unmelded(cards);
            for (int card : members(unknown)) {
                long then = inSomeMeld(cards, card) ? unmelded(cards | 1L << card) : 1L << card;
                if (count(then) > count(loose) || (then >> card & 1) == 1) continue;
                live += 1 - chances[card];
                saving += (1 - chances[card]) * (points(loose) - points(then));
                toGin += (1 - chances[card]) * flag(count(then) <= 1);
                int highest = Arrays.stream(members(then)).map(other -> value(other)).max().orElse(0);
                toKnock += (1 - chances[card]) * flag(points(then) - highest <= knockLimit && knockLimit < points(loose));
            }
        }
    }

    /** What a discard's risk adds to its merit. */
    double danger(int card, double[] chances) {
        double weight = DANGER.pickup + DANGER.pickup_value * value(card) / 10 + DANGER.pickup_late * lateness();
        return pickupChance(card, chances) * (weight + DANGER.pickup_racing * racing());
    }

    /** Above 0 if a knock is better than playing on. */
    double knockMerit() {
        double left = deadwood(hand), toGin = new Outs(hand, unknown(), handChances()).toGin;
        // Their deadwood falls with each turn and each pickup, and layoffs take some more.
        double theirDeadwood = 3 + 52 * Math.exp(-turns / 13.0 - 0.15 * count(theirs));
        double lead = theirDeadwood * (1 - 0.25 * flag(LAYOFFS)) - left, spread = 1.5 + theirDeadwood / 4;
        double undercut = logistic(-lead / spread), undercutCosts = UNDERCUT_BONUS + left / 2;
        double waiting = (theirWaits + 0.5) / (theirWaits + theirKnocks + 1.5);
        return KNOCK.base
            + KNOCK.deadwood * left
            + KNOCK.late * lateness()
            + KNOCK.loose_cards * count(unmelded(hand))
            + KNOCK.gin_outs * toGin
            + KNOCK.their_pickups * count(theirs)
            + KNOCK.last_draws * flag(stockLeft - STOCK_FLOOR <= 3)
            + KNOCK.nearly_home * Math.max(1 - (TARGET - totals[me]) / 25.0, 0)
            + KNOCK.no_layoffs * flag(!LAYOFFS)
            + KNOCK.gain * (1 - undercut) * Math.max(lead, 1) / 10
            + KNOCK.loss * undercut * undercutCosts / 10
            + KNOCK.gin_gain * toGin / Math.max(stockLeft, 1) * (GIN_BONUS + theirDeadwood) / 10
            + KNOCK.undercut_gain * (1 - waiting) * logistic((5 + 3 * flag(LAYOFFS) - left) / 2) * UNDERCUT_BONUS / 10
            + KNOCK.wins_game * logistic((lead - (TARGET - totals[me])) / spread)
            + KNOCK.loses_game * undercut * flag(TARGET - totals[1 - me] <= undercutCosts)
            + KNOCK.racing * racing()
            + KNOCK.they_wait * waiting;
    }

    /** The cards to leave out of my melds so that the engine lays them off, for the least deadwood. */
    long bestLayoffs() {
        long best = 0, candidates = LAYOFFS && count(knockersSets | knockersRuns) < 10 ? canLayOff(hand) : 0;
        for (long laid = candidates; laid != 0; laid = laid - 1 & candidates) {
            if (canLayOff(laid) == laid && deadwood(hand & ~laid) < deadwood(hand & ~best)) best = laid;
        }
        return best;
    }

    long canLayOff(long cards) {
        long reached = knockersRuns;
        for (int step = 0; step < 10; step++) reached |= (above(reached) | below(reached)) & cards;
        for (int card : members(knockersSets)) reached |= rankOf(card);
        return cards & reached;
    }

    // The opponent's hand

    /** The cards that are the opponent's or the stock's. */
    long unknown() {
        long unknown = DECK & ~(hand | theirs);
        for (int card : pile) unknown &= ~(1L << card);
        return unknown;
    }

    /** For each of the 52 cards, the chance that the opponent holds it. They add up to ten. */
    double[] handChances() {
        double[] odds = new double[52], chances = new double[52];
        long unknown = unknown();
        for (int card : members(unknown)) odds[card] = Math.exp(Math.min(Math.max(heldLogOdds(card, unknown), -20), 20));
        double shift = 0, places = 10 - count(theirs);
        for (int step = 0; step < 30; step++) {
            double total = 0, slope = 1e-9;
            for (int card : members(unknown)) {
                double chance = 1 - 1 / (1 + Math.exp(shift) * odds[card]);
                total += chance;
                slope += chance * (1 - chance);
            }
            if (Math.abs(total - places) < 1e-3) break;
            shift += Math.min(Math.max((places - total) / slope, -1.5), 1.5);
        }
        for (int card = 0; card < 52; card++) {
            chances[card] = (theirs >> card & 1) == 1 ? 1 : 1 - 1 / (1 + Math.exp(shift) * odds[card]);
        }
        return chances;
    }

    double heldLogOdds(int card, long unknown) {
        long passed = refused & ~thrown & ~theirs, possible = unknown | theirs, letGo = (thrown | refused) & ~theirs;
        long bit = 1L << card, rank = rankOf(card), beside = above(bit) | below(bit), near = above(above(bit)) | below(below(bit));
        double late = lateness(), worth = value(card) / 10.0;
        double others = count(possible & rank) - 1, sets = others * (others - 1) / 2, runs = 0, openRuns = 0;
        double openSets = (letGo & rank) == 0 ? sets : 0;
        for (long pair : runsThrough(card)) {
            runs += flag(count(pair & possible) == 2);
            openRuns += flag(count(pair & possible) == 2 && ((above(pair | bit) | below(pair | bit)) & letGo) == 0);
        }
        long unexplained = theirs & ~(inRuns(theirs) | inSets(theirs));
        double byRank = partnerShare(card, unexplained & rank, possible);
        double byRun = partnerShare(card, unexplained & (beside | near), possible);
        long cheaper = (ONE_SUIT >> 14 - value(card)) * ONE_RANK;
        return (HAND.value + HAND.value_late * late) * worth
            + HAND.low_late * late * flag(value(card) <= 3)
            + HAND.end_rank * flag(count(beside) == 1)
            + HAND.over_last_discard * (lastThrown < 0 ? 0 : Math.max(worth - value(lastThrown) / 10.0, 0))
            + HAND.over_their_discards * count(thrown & cheaper) / (count(thrown) + 1)
            + HAND.rank_thrown * flag((thrown & rank) != 0)
            + HAND.rank_thrown_lately * lately(thrown & rank)
            + HAND.next_thrown * count(thrown & beside)
            + HAND.next_thrown_lately * lately(thrown & beside)
            + HAND.near_thrown * count(thrown & near)
            + HAND.rank_refused * flag((passed & rank) != 0)
            + HAND.next_refused * count(passed & beside)
            + HAND.near_refused * count(passed & near)
            + HAND.partners_rank * byRank
            + HAND.partners_run * byRun
            + HAND.only_partner * flag(Math.max(byRank, byRun) > 0.99)
            + HAND.fourth_of_rank * flag(count(theirs & rank) >= 2)
            + HAND.next_held * count(theirs & beside)
            + HAND.melds_with_pickups * flag(inSomeMeld(theirs, card))
            + HAND.live_sets * sets
            + HAND.live_runs * runs
            + (HAND.open_sets * openSets + HAND.open_runs * openRuns) * late
            + (HAND.open_value * flag(openSets + openRuns > 0) + HAND.stranded_value * flag(sets + runs == 0)) * worth * late;
    }

    /** Of the melds that one of the pickups could have been taken for, the largest share that need the card. */
    static double partnerShare(int card, long pickups, long possible) {
        double share = 0;
        for (int pickup : members(pickups)) {
            double others = count(possible & rankOf(pickup)) - 1, ways = others * (others - 1) / 2, runsWithCard = 0;
            for (long pair : runsThrough(pickup)) {
                ways += flag(count(pair & possible) == 2);
                runsWithCard += flag(count(pair & possible) == 2) * (pair >> card & 1);
            }
            if (ways > 0) share = Math.max(share, (pickup % 13 == card % 13 ? others - 1 : runsWithCard) / ways);
        }
        return share;
    }

    /** 1 if one of the thrown cards has only just gone, falling towards 0 with the turns since. */
    double lately(long cards) {
        double latest = 0;
        for (int card : members(cards)) latest = Math.max(latest, 5.0 / (5 + turns - thrownOn[card]));
        return latest;
    }

    /** The chance that the opponent takes a discard. */
    double pickupChance(int card, double[] chances) {
        long letGo = (thrown | refused) & ~theirs, beside = above(1L << card) | below(1L << card);
        double first = chances[(card + 13) % 52], second = chances[(card + 26) % 52], third = chances[(card + 39) % 52];
        double set = first * second + first * third + second * third - 2 * first * second * third;
        double noRun = 1, neighbours = first + second + third;
        for (long pair : runsThrough(card)) {
            if (count(pair) == 2) noRun *= 1 - chances[members(pair)[0]] * chances[members(pair)[1]];
        }
        for (int neighbour : members(beside)) neighbours += chances[neighbour];
        double melds = Math.min(Math.max(1 - (1 - set) * noRun, 0.005), 0.995), worth = value(card) / 10.0;
        return logistic(PICKUP.base
            + PICKUP.meld_odds * Math.log(melds / (1 - melds))
            + PICKUP.set_chance * set
            + PICKUP.run_chance * (1 - noRun)
            + PICKUP.pair_chance * neighbours
            + PICKUP.value * worth
            + PICKUP.low * flag(value(card) <= 3)
            + (PICKUP.late + PICKUP.value_late * worth) * lateness()
            + PICKUP.rank_let_go * flag((letGo & rankOf(card)) != 0)
            + PICKUP.next_let_go * count(letGo & beside)
            + PICKUP.itself_let_go * (letGo >> card & 1)
            + PICKUP.melds_with_pickups * flag(inSomeMeld(theirs, card))
            + PICKUP.pickups * Math.min(count(theirs), 5)
            + PICKUP.eagerness * count(picked) / (count(picked | refused) + 3));
    }

    /** The other two cards of each run of three with a card. One that would pass the ace or king has fewer. */
    static long[] runsThrough(int card) {
        long up = above(1L << card), down = below(1L << card);
        return new long[] {up | down, up | above(up), down | below(down)};
    }

    double lateness() { return turns / (turns + 12.0); }

    /** From 0 to 1, how little the rules reward waiting. */
    static double racing() { return Math.max(1 - (GIN_BONUS + 3 * UNDERCUT_BONUS) / 100.0 * (0.5 + 0.5 * flag(LAYOFFS)), 0); }

    static double logistic(double score) { return 1 / (1 + Math.exp(-score)); }
    static double flag(boolean condition) { return condition ? 1 : 0; }

{% include "gin/Melds.java" %}
}
