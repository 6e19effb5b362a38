-- | An entry that overbids by `lean`, prints as it plays, and fails if its arguments are not as the course orders them.
module Player (playCard, makeBid) where

import Data.List (sortOn)
import System.IO.Unsafe (unsafePerformIO)

import OhHell
import OhTypes

lean = 2 -- tricks

unused :: Double
unused = 0.5

data Style = High | Low deriving (Eq)

style = High

makeBid :: Card -> [Card] -> Int -> [Int] -> Int
makeBid (Card trump _) hand players bids = unsafePerformIO (print hand) `seq` head (sortOn (abs . subtract likely) allowed)
  where
    likely = lean + length [() | Card suit rank <- hand, (suit == trump && rank > Seven) || rank == Ace]
    allowed = [offer | offer <- [0 .. length hand], length bids < players - 1 || sum bids + offer /= length hand]

playCard :: PlayerId -> [Card] -> [(PlayerId, Int)] -> Card -> [Trick] -> Trick -> Card
playCard me hand bids (Card trump _) tricks current
  | take (length current + 1) (reverse (map fst bids)) /= reverse (me : map snd current) = error "bids out of order"
  | or [winner trick /= snd (last next) | (trick, next) <- zip tricks (current : tricks), not (null next)] = error "tricks out of order"
  | (lookup me bids == Just taken) == (style == High) = head allowed
  | otherwise = last allowed
  where
    taken = length (filter ((== me) . winner) tricks)
    winner trick = snd (last (sortOn (strength . fst) [play | play@(Card suit _, _) <- trick, suit `elem` [leadSuit trick, trump]]))
    following = [card | not (null current), card@(Card suit _) <- hand, suit == leadSuit current]
    allowed = sortOn strength (if null following then hand else following)
    strength (Card suit rank) = (suit == trump, rank)
