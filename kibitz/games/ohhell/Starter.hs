-- | An Oh Hell bot for the course's framework. Debug with Debug.Trace, and see it with `kibitz bot check --trace`.
module Player (playCard, makeBid) where

import Data.List (sortOn)

import OhTypes

-- | A knob: `kibitz match` can set it, as Player.hs:lean=0.5, and `kibitz tune --bot` can tune it.
lean :: Double
lean = 0.0

-- | Is given the turned card, the hand, the number of players, and the bids so far with the latest first.
makeBid :: Card -> [Card] -> Int -> [Int] -> Int
makeBid (Card trump _) hand players bids = minimumOn (\offer -> abs (fromIntegral offer - likely)) allowed
  where
    likely = lean + fromIntegral (length [() | Card suit rank <- hand, suit == trump || rank == Ace])
    allowed = [offer | offer <- [0 .. length hand], length bids < players - 1 || sum bids + offer /= length hand]

-- | Is given its own id, its hand, everyone's bids, the turned card, the finished tricks and the trick so far.
-- Each list has the latest first, so the last card of a trick is its lead.
playCard :: PlayerId -> [Card] -> [(PlayerId, Int)] -> Card -> [Trick] -> Trick -> Card
playCard me hand bids (Card trump _) tricks current
  | lookup me bids == Just taken = minimumOn strength allowed
  | otherwise = minimumOn (negate . strength) allowed
  where
    taken = length [() | trick <- tricks, winner trick == me]
    winner trick = snd (minimumOn (negate . strength . fst) [play | play@(Card suit _, _) <- trick, suit `elem` [led trick, trump]])
    led trick = case last trick of (Card suit _, _) -> suit
    following = [card | not (null current), card@(Card suit _) <- hand, suit == led current]
    allowed = if null following then hand else following
    strength (Card suit rank) = fromEnum rank + if suit == trump then 13 else 0

minimumOn :: Ord b => (a -> b) -> [a] -> a
minimumOn key = head . sortOn key
