// An Oh Hell bot that bids by the card values in a parameter file.
//   kibitz match ohhell "cmd:node examples/bots/bidder.js@bundled" baseline baseline baseline
const readline = require("node:readline");

const RANKS = "23456789TJQKA";
let values = null;

// A weight is three numbers, for 12, 28 and 48 cards in play.
function bySize([small, middling, large], dealt) {
  if (dealt < 28) return middling + (small - middling) * Math.min((28 - dealt) / 16, 1);
  return middling + (large - middling) * Math.min((dealt - 28) / 20, 1);
}

function expectedTricks({ hand, trump, players }) {
  if (!values) return hand.filter(([rank, suit]) => suit === trump || rank === "A").length;
  const suit = (name) => hand.filter((card) => card[1] === name).map((card) => card[0]);
  const trumps = suit(trump);
  const sides = [..."CDHS"].filter((name) => name !== trump).map(suit);
  const total = (count) => sides.reduce((sum, ranks) => sum + count(ranks), 0);
  const pairs = (ranks) => (ranks.length * (ranks.length - 1)) / 2;
  const honours = (ranks) => ranks.filter((rank) => "AKQ".includes(rank)).length;
  const bareKing = (ranks) => ranks.join() === "K";
  const shortQueen = (ranks) => ranks.includes("Q") && ranks.length < 3;
  const tops = total((ranks) => ranks.filter((rank) => "AK".includes(rank)).length);
  const shape = {
    base: 1,
    crowding: hand.length * (1 / players - 1 / 4),
    trump_pairs: pairs(trumps),
    side_pairs: total(pairs),
    ruffing_voids: Math.min(total((ranks) => ranks.length === 0), trumps.length),
    ruffing_singletons: total((ranks) => ranks.length === 1) * (trumps.length >= 1),
    ruffing_doubletons: total((ranks) => ranks.length === 2) * (trumps.length >= 2),
    bare_kings: total(bareKing),
    short_queens: total(shortQueen),
    ace_kings: total((ranks) => ranks.includes("A") && ranks.includes("K")),
    long_honours: total((ranks) => honours(ranks) * Math.max(ranks.length - 3, 0)),
    duckable_honours: total((ranks) => honours(ranks) * ranks.some((rank) => "2345".includes(rank))),
    short_trump_honours: bareKing(trumps) + shortQueen(trumps),
    crowded_trumps: trumps.length * (4 / players - 1),
    crowded_honours: tops * (4 / players - 1),
    scarce_trumps: trumps.length / hand.length,
    scarce_honours: tops / hand.length,
  };
  const terms = [
    ...hand.map(([rank, suit]) => [(suit === trump ? values.trump_cards : values.side_cards)[rank], 1]),
    ...Object.entries(shape).map(([key, amount]) => [values.shape_points[key], amount]),
  ];
  return terms.reduce((sum, [weight, amount]) => sum + amount * bySize(weight, hand.length * players), 0);
}

function choose(view, legal) {
  if (view.bidding) {
    const tricks = expectedTricks(view);
    return legal.reduce((best, bid) => (Math.abs(bid - tricks) < Math.abs(best - tricks) ? bid : best));
  }
  const strength = ([rank, suit]) => RANKS.indexOf(rank) + 13 * (suit === view.trump);
  const beats = (card, best) => (card[1] === best[1] ? strength(card) > strength(best) : card[1] === view.trump);
  const best = view.trick.reduce((best, [, card]) => (!best || beats(card, best) ? card : best), null);
  const wantsIt = view.taken[view.seat] !== view.bids[view.seat];
  const cards = [...legal].sort((one, other) => strength(other) - strength(one));
  return cards.find((card) => (!best || beats(card, best)) === wantsIt) ?? cards.at(-1);
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "start") {
    values = message.parameters?.models.tricks;
    console.log(JSON.stringify({ protocol: 1 }));
  } else if (message.type === "move") {
    console.log(JSON.stringify({ move: choose(message.view, message.legal) }));
  }
});
