module Player (playCard, makeBid) where

import Data.List (foldl', sortOn, (\\))
import Data.Maybe (fromMaybe)

import OhTypes (Card (..), PlayerId, Rank (..), Suit (..), Trick)

-- The rules: {{ rules_name }}

-- | Whether the last bid may not make the bids add up to the tricks.
hook :: Bool
hook = {{ rules.hook }}

-- | The points for a bid and the tricks taken.
points :: Int -> Int -> Int
points offer taken
  | offer == taken = {{ rules.bonus }} + {% if rules.zero_bonus %}(if offer == 0 then {{ rules.zero_bonus }} else 0) + {% endif %}{{ rules.bid_points }} * offer{{ " * offer" if rules.squared }}
  | otherwise = {{ rules.bid_points * rules.trick_points }} * taken - {{ rules.miss_penalty }} - {{ rules.trick_penalty }} * {{ "sum [1 .. abs (taken - offer)]" if rules.triangular else "abs (taken - offer)" }}

-- The weights

type Weights = [(String, Double)]

-- | Three weights for each feature: for small, middling and large hands.
type BySize = [(String, (Double, Double, Double))]
{% for table in tables %}
{% set called = table.name.split("_")[0] ~ table.name.split("_")[1:] | map("capitalize") | join ~ "Weights" %}

-- | {{ table.meaning }}.
{{ called }} :: {{ "Weights" if table.weights[0][1] is number else "BySize" }}
{{ called }} =
{% for key, value, meaning in table.weights %}
  {{ "[" if loop.first else "," }} ("{{ key }}", {{ value }}){{ " -- " ~ meaning if meaning }}
{% endfor %}
  ]
{% endfor %}

-- | The sum of some features, each times its weight.
weigh :: Weights -> [(String, Double)] -> Double
weigh weights features = sum [weight weights name * value | (name, value) <- features]

weight :: Weights -> String -> Double
weight weights name = fromMaybe (error ("no weight for " ++ name)) (lookup name weights)

-- | How much the weights for small, middling and large hands each count: 12, 28 and 48 cards in play.
sizeShares :: Int -> (Double, Double, Double)
sizeShares dealt = (small, 1 - small - large, large)
  where
    small = within 0 1 ((28 - real dealt) / 16)
    large = within 0 1 ((real dealt - 28) / 20)

atSize :: Int -> BySize -> Weights
atSize dealt table = [(name, a * small + b * middling + c * large) | (name, (a, b, c)) <- table]
  where
    (small, middling, large) = sizeShares dealt

-- Bidding

makeBid :: Card -> [Card] -> Int -> [Int] -> Int
makeBid turned hand players latestFirst = bestBy worth allowed
  where
    earlier = reverse latestFirst
    size = length hand
    allowed = [offer | offer <- [0 .. size], not (hook && length earlier == players - 1 && sum earlier + offer == size)]
    expected = estimate (suitOf turned) hand players earlier
    odds = trickOdds turned hand players earlier expected
    distance offer = abs (real offer - expected)
    worth offer
      | weight doubtWeights "spread" > 0 = expectedPoints odds offer - 1e-6 * distance offer
      | otherwise = negate (distance offer)

-- | The points to expect of a bid, given the odds of each number of tricks. Play makes the number bid likelier.
expectedPoints :: [Double] -> Int -> Double
expectedPoints odds offer = sum [share * real (points offer taken) | (taken, share) <- steered] / sum (map snd steered)
  where
    steering = exp (weight doubtWeights "steering" * flag (length odds > 2))
    steered = [(taken, if taken == offer then share * steering else share) | (taken, share) <- zip [0 ..] odds]

-- | For each number of tricks from none up, the odds of taking just so many.
trickOdds :: Card -> [Card] -> Int -> [Int] -> Double -> [Double]
trickOdds turned [card] players earlier _ = let chance = oneCardChance turned card players earlier in [1 - chance, chance]
trickOdds turned hand _ _ expected = [flag (tricks >= sure) * bell tricks | tricks <- [0 .. length hand]]
  where
    sure = sureTricks turned hand
    centre = within (real sure - 1) (real (length hand) + 1) expected
    spread = max 0.2 (weigh doubtWeights [("spread", 1), ("growth", sqrt (max centre 0))])
    bell tricks = exp (negate (((real tricks - centre) / spread) ** 2) / 2)

-- | The number of trumps that no other card can beat.
sureTricks :: Card -> [Card] -> Int
sureTricks turned hand = length (takeWhile (`elem` hand) (reverse (suitCards (suitOf turned)) \\ [turned]))

-- | The chance that a single card takes the trick. Each earlier bid says something of that player's card.
oneCardChance :: Card -> Card -> Int -> [Int] -> Double
oneCardChance turned mine players earlier = product [against place | place <- [0 .. players - 1], place /= length earlier]
  where
    trump = suitOf turned
    possible = deck \\ [mine, turned]
    against place = sum [likely place card | card <- possible, beaten place card] / sum (map (likely place) possible)
    beaten place card = if place == 0 then beats trump mine card else not (beats trump card mine)
    likely place card = case drop place earlier of
      [] -> 1
      0 : _ -> 1 - bidsOne place card
      _ -> bidsOne place card
    bidsOne place (Card suit rank) =
      logistic $
        weigh tellsWeights
          [ ("base", 1)
          , ("trump", flag (suit == trump))
          , ("ace", flag (suit /= trump && rank == Ace))
          , ("high_lead", flag (suit /= trump && place == 0 && fromEnum rank > 8))
          ]

-- | The tricks to expect, from the cards, the place in the bidding and the earlier bids.
estimate :: Suit -> [Card] -> Int -> [Int] -> Double
estimate trump hand players earlier =
  tricks
    + weigh bidWeights
      [ ("small_hands", small)
      , ("middling_hands", middling)
      , ("large_hands", large)
      , ("own_surplus", tricks - fair)
      , ("earlier_bids", surplus)
      , ("first", flag (null earlier))
      , ("later_bidders", real (players - 1 - length earlier) / real (players - 1))
      , ("earlier_in_small_hands", surplus * small)
      ]
  where
    tricks = expectedTricks trump hand players
    fair = real (length hand) / real players
    surplus = sum [real offer - fair | offer <- earlier]
    (small, middling, large) = sizeShares (length hand * players)

-- | The tricks that a hand is worth: a value for each card, and some for its shape.
expectedTricks :: Suit -> [Card] -> Int -> Double
expectedTricks trump hand players = weigh (sized shapePointsWeights) (shape trump hand players) + sum (map value hand)
  where
    sized = atSize (length hand * players)
    value (Card suit rank) =
      weight (sized (if suit == trump then trumpCardsWeights else sideCardsWeights)) ["23456789TJQKA" !! fromEnum rank]

shape :: Suit -> [Card] -> Int -> [(String, Double)]
shape trump hand players =
  [ ("base", 1)
  , ("crowding", size * (1 / real players - 1 / 4))
  , ("trump_pairs", pairs trumpRanks)
  , ("side_pairs", sum (map pairs sides))
  , ("ruffing_voids", min (ofLength 0) trumps)
  , ("ruffing_singletons", ofLength 1 * flag (trumps >= 1))
  , ("ruffing_doubletons", ofLength 2 * flag (trumps >= 2))
  , ("bare_kings", number (== [King]) sides)
  , ("short_queens", number shortQueen sides)
  , ("ace_kings", number (\ranks -> Ace `elem` ranks && King `elem` ranks) sides)
  , ("long_honours", sum [honours ranks * real (max (length ranks - 3) 0) | ranks <- sides])
  , ("duckable_honours", sum [honours ranks | ranks <- sides, any ((< 4) . fromEnum) ranks])
  , ("short_trump_honours", flag (trumpRanks == [King]) + flag (shortQueen trumpRanks))
  , ("crowded_trumps", trumps * crowded)
  , ("crowded_honours", tops * crowded)
  , ("scarce_trumps", trumps / size)
  , ("scarce_honours", tops / size)
  ]
  where
    ranksIn suit = [rank | Card its rank <- hand, its == suit]
    (trumpRanks, sides) = (ranksIn trump, [ranksIn suit | suit <- suits, suit /= trump])
    (size, trumps, crowded) = (real (length hand), real (length trumpRanks), 4 / real players - 1)
    pairs ranks = real (length ranks * (length ranks - 1)) / 2
    ofLength cards = number ((== cards) . length) sides
    shortQueen ranks = Queen `elem` ranks && length ranks < 3
    honours = number (`elem` [Queen, King, Ace])
    tops = number (`elem` [King, Ace]) (concat sides)

-- Playing

-- | What is known of another player: the tricks that it still needs, and the suits that it has shown out of.
data Rival = Rival {rivalNeed :: Int, rivalVoids :: [Suit]}

data Position = Position
  { trumpSuit :: Suit
  , held :: [Card]
  , need :: Int
  , unseen :: [Card]
  , onTable :: [Card] -- the lead first
  , rivals :: [Rival]
  , toCome :: [Rival]
  }

playCard :: PlayerId -> [Card] -> [(PlayerId, Int)] -> Card -> [Trick] -> Trick -> Card
playCard me hand bids turned tricks current = bestBy (merit position) (sortOn order allowed)
  where
    trump = suitOf turned
    allowed = case [card | lead : _ <- [onTable position], card <- hand, suitOf card == suitOf lead] of
      [] -> hand
      following -> following
    needs player = fromMaybe 0 (lookup player bids) - length (filter ((== player) . snd . winning trump . reverse) tricks)
    voids player = [led trick | trick <- current : tricks, (card, by) <- trick, by == player, suitOf card /= led trick]
    led = suitOf . fst . last
    rival player = Rival (needs player) (voids player)
    inOrder = reverse (map fst bids)
    position =
      Position
        { trumpSuit = trump
        , held = hand
        , need = needs me
        , unseen = deck \\ (turned : hand ++ map fst (concat (current : tricks)))
        , onTable = reverse (map fst current)
        , rivals = map rival (filter (/= me) inOrder)
        , toCome = map rival (drop (length current + 1) inOrder)
        }

-- | A card's score. The highest is played.
merit :: Position -> Card -> Double
merit position card =
  weigh (if need position /= 0 then seekingWeights else duckingWeights)
    [ ("lead_strength", power * flag leads)
    , ("beats", flag ahead)
    , ("beating_strength", power * flag ahead)
    , ("losing_strength", power * flag (not leads && not ahead))
    , ("lead_trump", flag (isTrump && leads))
    , ("trump", flag (isTrump && not leads))
    , ("beating_last", power * flag (ahead && null (toCome position)))
    , ("lead_ace", flag (leads && height card == 12))
    , ("win_chance", wins)
    , ("suit_length", number ((== suitOf card) . suitOf) (held position))
    , ("bid_chance", (1 - wins) * makes (need position) + wins * makes (need position - 1))
    ]
  where
    trump = trumpSuit position
    (leads, isTrump) = (null (onTable position), suitOf card == trump)
    power = (real (height card) + 13 * flag isTrump) / 25
    ahead = not leads && beats trump card (fst (winning trump [(one, ()) | one <- onTable position]))
    wins = if leads || ahead then winChance position card else 0
    rest = held position \\ [card]
    total weights = sum [logistic (weigh weights (outlook position other)) | other <- rest]
    makes tricks = reach tricks (total mustWinWeights) (total canWinWeights) (length rest)

-- | Roughly, the chance of taking exactly so many tricks with cards that can be steered between two counts.
reach :: Int -> Double -> Double -> Int -> Double
reach tricks least most cards
  | tricks < 0 || tricks > cards = 0
  | otherwise = enough * fewEnough
  where
    enough = if tricks > 0 then logistic (3 * (most - real tricks + 0.5) / sqrt (0.5 + most)) else 1
    fewEnough = if tricks < cards then logistic (3 * (real tricks + 0.5 - least) / sqrt (0.5 + least)) else 1

-- | The features that say whether a card will win a later trick.
outlook :: Position -> Card -> [(String, Double)]
outlook position card =
  [ ("base", 1)
  , ("trump", flag (not side))
  , ("higher", withOthers * number higher (unseen position))
  , ("lower", withOthers * number lower (unseen position))
  , ("trumps_out", withOthers * number ((== trump) . suitOf) (unseen position) * flag side)
  , ("guards", number lower (held position))
  , ("covered", number higher (held position))
  , ("ruffed", flag (or [suitOf card `elem` voids && trump `notElem` voids | Rival _ voids <- rivals position]))
  ]
  where
    trump = trumpSuit position
    side = suitOf card /= trump
    withOthers = holdChance position * real (length (rivals position))
    higher other = suitOf other == suitOf card && height other > height card
    lower other = suitOf other == suitOf card && height other < height card

-- | The chance that nobody still to play overtakes a card, be it by choice or for want of a lower one.
winChance :: Position -> Card -> Double
winChance position card = product [1 - overtakes rival | rival <- toCome position]
  where
    led = suitOf (last (card : take 1 (onTable position)))
    over other = beats (trumpSuit position) other card
    overtakes rival = wants * can + (1 - wants) * (1 - noneOver) * noneUnder
      where
        possible = [other | other <- unseen position, suitOf other `notElem` rivalVoids rival]
        none test = (1 - min (holdChance position) 0.99) ** number test possible
        noneOver = none (\other -> suitOf other == led && over other)
        noneUnder = none (\other -> suitOf other == led && not (over other))
        can = 1 - noneOver + noneOver * noneUnder * (1 - none (\other -> suitOf other /= led && over other))
        standing = [("base", 1), ("short", flag (rivalNeed rival > 0)), ("past", flag (rivalNeed rival < 0))]
        wants = logistic (weigh appetiteWeights standing)

-- | The chance that a given opponent holds an unseen card.
holdChance :: Position -> Double
holdChance position = real (length (held position)) / real (length (unseen position))

-- Cards

suits :: [Suit]
suits = [Club, Diamond, Heart, Spade]

suitCards :: Suit -> [Card]
suitCards suit = [Card suit rank | rank <- [Two .. Ace]]

deck :: [Card]
deck = concatMap suitCards suits

suitOf :: Card -> Suit
suitOf (Card suit _) = suit

-- | From 0 for the two to 12 for the ace.
height :: Card -> Int
height (Card _ rank) = fromEnum rank

-- | Of cards that score alike, the first in this order is played.
order :: Card -> (Int, Int)
order card = (length (takeWhile (/= suitOf card) suits), (height card + 1) `mod` 13)

-- | Whether a card takes over a trick that another is winning.
beats :: Suit -> Card -> Card -> Bool
beats trump card best
  | suitOf card == suitOf best = height card > height best
  | otherwise = suitOf card == trump

-- | The play that is winning a trick, which has the lead first.
winning :: Suit -> [(Card, a)] -> (Card, a)
winning trump = foldl1 (\best play -> if beats trump (fst play) (fst best) then play else best)

-- Numbers

-- | The first of the options that score highest.
bestBy :: (a -> Double) -> [a] -> a
bestBy score options = case [(option, score option) | option <- options] of
  first : others -> fst (foldl' (\best next -> if snd next > snd best + 1e-9 then next else best) first others)
  [] -> error "there is nothing to choose from"

logistic :: Double -> Double
logistic score = 1 / (1 + exp (negate score))

within :: Double -> Double -> Double -> Double
within low high = min high . max low

number :: (a -> Bool) -> [a] -> Double
number test = real . length . filter test

flag :: Bool -> Double
flag condition = if condition then 1 else 0

real :: Int -> Double
real = fromIntegral
